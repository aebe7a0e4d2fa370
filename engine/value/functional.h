// The part of the evaluator that CPN ML needs and the notation does not: lists, pattern matching by
// cases, and closures.
#pragma once
#include "engine/value/expr.h"
#include "engine/value/shapes.h"

// An operation that its maker supplies. `call` holds the primitive and the number of operands.
struct Primitive {
    bool (*apply)(Evaluator *evaluator, const Expr *call, const Value *operands, Value *result);
    bool total; // it never fails
    const void *context;
};

// Evaluates EXPR_CASE and EXPR_CLOSURE.
bool functional_eval(Evaluator *evaluator, const Expr *expr, const Value *slots, Value *result);

// Applies a function that an EXPR_CLOSURE made.
bool closure_call(Evaluator *evaluator, Value closure, Value argument, Value *result);

// Takes a value apart, from left to right, along tuples of any shape, EXPR_CONS, and both operands
// of an EXPR_BOTH. An UNBOUND slot takes what it meets; anything else is evaluated and compared.
// Never gives MATCH_LATER.
Match expr_destructure(Evaluator *evaluator, const Expr *pattern, Value value, Value *slots);

// Charges the budget for going through so many items.
void list_charge(Evaluator *evaluator, size_t count);
// Makes a list, and charges the budget for it. `at` is blamed if it is too long.
bool list_make(Evaluator *evaluator, const Value *items, size_t count, SourceSpan at, Value *list);
bool list_prepend(Evaluator *evaluator, Value first, Value rest, SourceSpan at, Value *list);
