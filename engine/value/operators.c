#include "engine/value/operators.h"

#include "engine/pattern/functions.h"

#include <math.h>

static const struct {
    const char *symbol, *on_patterns;
} operators[] = {
    [OP_ADD] = {"+", "add"},      [OP_SUB] = {"-", "sub"},     [OP_MUL] = {"*", "mul"},
    [OP_DIV] = {"/", "div"},      [OP_MOD] = {"%", "mod"},     [OP_NEGATE] = {"-", "mul"},
    [OP_EQUAL] = {"==", "eq"},    [OP_UNEQUAL] = {"!=", "ne"}, [OP_LESS] = {"<", "lt"},
    [OP_AT_MOST] = {"<=", "lte"}, [OP_GREATER] = {">", "gt"},  [OP_AT_LEAST] = {">=", "gte"},
    [OP_NOT] = {"not", "not"},
};

static Rat exact_arithmetic(Operator op, Rat a, Rat b) {
    switch (op) {
    case OP_ADD:
        return rat_add(a, b);
    case OP_SUB:
        return rat_sub(a, b);
    case OP_DIV:
        return rat_div(a, b);
    case OP_MOD:
        return rat_mod(a, b);
    default:
        return rat_mul(a, b);
    }
}

static double inexact_arithmetic(Operator op, double a, double b) {
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_DIV:
        return a / b;
    case OP_MOD:
        return a - b * floor(a / b);
    default:
        return a * b;
    }
}

static bool arithmetic(Failure *failure, Operator op, Value a, Value b, SourceSpan at,
                       Value *result) {
    if ((op == OP_DIV || op == OP_MOD) && value_double(b) == 0)
        return failure_set(failure, at, "division by zero");
    if (value_is(a, VALUE_REAL) || value_is(b, VALUE_REAL)) {
        *result = value_real(inexact_arithmetic(op, value_double(a), value_double(b)));
        return isfinite(result->real) || failure_set(failure, at, "this number is too large");
    }
    Rat exact = exact_arithmetic(op, value_rat(a), value_rat(b));
    *result = rat_valid(exact) ? value_number(exact) : BLACK;
    return rat_valid(exact) || failure_set(failure, at,
                                           "this number is too large or too fine to keep exactly "
                                           "(the limit is 63 bits above and below the line)");
}

static int order_of(Value a, Value b) {
    if (value_kind(a) != value_kind(b) && value_is_numeric(a) && value_is_numeric(b))
        return COMPARE(value_double(a), value_double(b));
    return value_compare(a, b);
}

static bool order_satisfies(Operator op, int order) {
    return op == OP_LESS      ? order < 0
           : op == OP_AT_MOST ? order <= 0
           : op == OP_GREATER ? order > 0
                              : order >= 0;
}

static bool item_at(Failure *failure, Value tuple, Value index, SourceSpan at, Value *result) {
    if (!value_is(tuple, VALUE_TUPLE))
        return failure_set(failure, at, "only a tuple has items to pick from, and this is %s",
                           value_kind_name(tuple));
    if (!value_is_int(index))
        return failure_set(failure, at, "an index must be a whole number");
    if (tuple.object->count == 0)
        return failure_set(failure, at, "this tuple is empty");
    *result = tuple.object->items[rat_mod(value_rat(index), rat_int(tuple.object->count)).num];
    return true;
}

// Most of what guards ask. False where the general way must answer, as on overflow.
static bool apply_to_wholes(Operator op, int64_t a, int64_t b, Value *result) {
    int64_t whole = INT64_MIN;
    if (op >= OP_EQUAL && op <= OP_AT_LEAST) {
        *result = value_bool(op <= OP_UNEQUAL ? (a == b) == (op == OP_EQUAL)
                                              : order_satisfies(op, COMPARE(a, b)));
        return true;
    }
    if (op == OP_MOD && a >= 0 && b > 0)
        whole = a % b;
    bool overflows = op == OP_ADD   ? __builtin_add_overflow(a, b, &whole)
                     : op == OP_SUB ? __builtin_sub_overflow(a, b, &whole)
                                    : op == OP_MUL && __builtin_mul_overflow(a, b, &whole);
    if (overflows || whole == INT64_MIN)
        return false;
    *result = value_int(whole);
    return true;
}

// Apart, so that the quick way does not pay for its frame.
__attribute__((noinline)) static bool apply_to_any(Evaluator *evaluator, Operator op,
                                                   const Value *operands, SourceSpan at,
                                                   Value *result) {
    Failure *failure = &evaluator->budget->failure;
    Value a = operands[0], b = op == OP_NEGATE ? value_int(-1) : op == OP_NOT ? a : operands[1];
    if (op == OP_INDEX)
        return item_at(failure, a, b, at, result);
    bool numeric = value_is_numeric(a) && value_is_numeric(b);
    if (op <= OP_NEGATE && numeric)
        return arithmetic(failure, op, a, b, at, result);
    // In `c => c % 2 == 0` it is not known yet what is compared.
    if ((op == OP_EQUAL || op == OP_UNEQUAL) && !waits_for_stand_in(a) && !waits_for_stand_in(b)) {
        *result =
            value_bool((numeric ? order_of(a, b) == 0 : value_equal(a, b)) == (op == OP_EQUAL));
        return true;
    }
    if (op == OP_NOT && value_is(a, VALUE_BOOL)) {
        *result = value_bool(!a.num);
        return true;
    }
    if (value_is(a, VALUE_PATTERN) || value_is(b, VALUE_PATTERN)) {
        Call call = {evaluator->store,
                     function_find(operators[op].on_patterns),
                     &a,
                     &b,
                     op != OP_NOT,
                     at,
                     NULL,
                     failure};
        return function_call(&call, result);
    }
    bool alike = value_kind(a) == value_kind(b) &&
                 (value_is(a, VALUE_TEXT) || value_is(a, VALUE_TUPLE) || value_is(a, VALUE_BOOL));
    if (op >= OP_LESS && op <= OP_AT_LEAST && (numeric || alike)) {
        *result = value_bool(order_satisfies(op, order_of(a, b)));
        return true;
    }
    if (op == OP_NOT || op == OP_NEGATE)
        return failure_set(failure, at, "`%s` needs %s, not %s", operators[op].symbol,
                           op == OP_NOT ? "true or false" : "a number", value_kind_name(a));
    return failure_set(failure, at, "`%s` needs two numbers, not %s and %s", operators[op].symbol,
                       value_kind_name(a), value_kind_name(b));
}

bool operator_apply(Evaluator *evaluator, Operator op, const Value *operands, SourceSpan at,
                    Value *result) {
    return (op != OP_NEGATE && op != OP_NOT && value_is_int(operands[0]) &&
            value_is_int(operands[1]) &&
            apply_to_wholes(op, operands[0].num, operands[1].num, result)) ||
           apply_to_any(evaluator, op, operands, at, result);
}
