// Applies an operator, such as `+`, `==` or indexing, to values that have already been worked out.
#pragma once
#include "engine/value/expr.h"

// `operands` holds one value for NEGATE and NOT, else two. With a pattern among them the result is
// a pattern, as from `add` or `lt`; but `==` and `!=` always compare whole values by structure.
bool operator_apply(Evaluator *evaluator, Operator op, const Value *operands, SourceSpan at,
                    Value *result);
