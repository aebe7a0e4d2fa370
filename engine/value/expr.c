#include "engine/value/expr.h"

#include "engine/pattern/functions.h"
#include "engine/value/functional.h"
#include "engine/value/operators.h"

static bool apply_to_operands(Evaluator *evaluator, const Expr *expr, const Value *values,
                              Value *result) {
    Failure *failure = &evaluator->budget->failure;
    switch (expr->kind) {
    case EXPR_OPERATOR:
        return operator_apply(evaluator, expr->op, values, expr->at, result);
    case EXPR_APPLY:
        return expr_eval(evaluator, expr->user_function->body, values, result);
    case EXPR_TRANSFORM:
        return transform_apply(evaluator->store, values[1], values[0], expr->at, result, failure);
    case EXPR_LAMBDA:
        return transform_from_body(evaluator->store, values[0], values[1], expr->at, result,
                                   failure);
    case EXPR_TUPLE:
        *result = store_shaped(evaluator->store, expr->shape, values, expr->operand_count);
        return true;
    case EXPR_PRIMITIVE:
        return expr->primitive->apply(evaluator, expr, values, result);
    case EXPR_CONS:
        return list_prepend(evaluator, values[0], values[1], expr->at, result);
    default: {
        size_t first = expr->has_subject, count = expr->operand_count - first;
        SourceSpan *spans = NEW(SourceSpan, count);
        for (size_t i = 0; i < count; i++)
            spans[i] = expr->operands[first + i].at;
        Call call = {evaluator->store,
                     expr->function,
                     first ? values : NULL,
                     values + first,
                     count,
                     expr->at,
                     spans,
                     failure};
        bool done = function_call(&call, result);
        free(spans);
        return done;
    }
    }
}

// Making an object costs about as much as this many plain steps, and the budget bounds memory too.
enum { BYTES_PER_STEP = 16 };

static bool eval_strict(Evaluator *evaluator, const Expr *expr, const Value *slots, Value *result) {
    Value few[4] = {0};
    Value *values = expr->operand_count <= COUNT_OF(few) ? few : NEW(Value, expr->operand_count);
    bool done = true;
    for (uint32_t i = 0; done && i < expr->operand_count; i++)
        done = expr_eval(evaluator, &expr->operands[i], slots, &values[i]);
    size_t bytes_before = store_bytes(evaluator->store);
    done = done && apply_to_operands(evaluator, expr, values, result);
    if (values != few)
        free(values);
    if (!done || !value_is_object(*result) || expr->kind == EXPR_APPLY)
        return done;
    budget_spend(evaluator->budget,
                 (int64_t)((store_bytes(evaluator->store) - bytes_before) / BYTES_PER_STEP));
    return result->object->depth <= VALUE_DEPTH_MAX ||
           failure_set(&evaluator->budget->failure, expr->at,
                       "this value is nested more than %d deep, which is the limit",
                       VALUE_DEPTH_MAX);
}

static bool eval_lazy(Evaluator *evaluator, const Expr *expr, const Value *slots, Value *result) {
    bool truth;
    if (!expr_test(evaluator, &expr->operands[0], slots, &truth))
        return false;
    if (expr->kind == EXPR_IF)
        return expr_eval(evaluator, &expr->operands[truth ? 1 : 2], slots, result);
    if (truth == (expr->kind == EXPR_AND) &&
        !expr_test(evaluator, &expr->operands[1], slots, &truth))
        return false;
    *result = value_bool(truth);
    return true;
}

bool expr_eval(Evaluator *evaluator, const Expr *expr, const Value *slots, Value *result) {
    Failure *failure = &evaluator->budget->failure;
    if (expr->kind == EXPR_CONSTANT) {
        *result = expr->constant;
        return true;
    }
    if (expr->kind == EXPR_SLOT) {
        *result = slots[expr->slot];
        return !value_is(*result, VALUE_UNBOUND) ||
               failure_undecidable(failure, expr->at,
                                   "this depends on tokens that come from outside the net");
    }
    if (!budget_spend(evaluator->budget, 1))
        return failure_set(failure, expr->at,
                           "this takes more than %d steps to work out, which is the limit",
                           EVAL_STEPS_MAX);
    if (evaluator->depth >= EVAL_DEPTH_MAX)
        return failure_set(failure, expr->at,
                           "calls are nested more than %d deep, which is the limit; does a "
                           "function call itself for ever?",
                           EVAL_DEPTH_MAX);
    bool lazy = expr->kind == EXPR_AND || expr->kind == EXPR_OR || expr->kind == EXPR_IF;
    evaluator->depth++;
    bool done = lazy                      ? eval_lazy(evaluator, expr, slots, result)
                : expr->kind >= EXPR_CASE ? functional_eval(evaluator, expr, slots, result)
                                          : eval_strict(evaluator, expr, slots, result);
    evaluator->depth--;
    return done;
}

bool expr_test(Evaluator *evaluator, const Expr *expr, const Value *slots, bool *result) {
    Value value;
    if (!expr_eval(evaluator, expr, slots, &value))
        return false;
    *result = value.num != 0;
    return value_is(value, VALUE_BOOL) ||
           failure_set(&evaluator->budget->failure, expr->at,
                       "a condition must be true or false, not %s; compare it, as in `x > 0`",
                       value_kind_name(value));
}

bool expr_needs_unbound(const Expr *expr, const Value *slots) {
    if (expr->kind == EXPR_SLOT)
        return value_is(slots[expr->slot], VALUE_UNBOUND);
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (expr_needs_unbound(&expr->operands[i], slots))
            return true;
    return false;
}

static Match match_tuple(Evaluator *evaluator, const Expr *expr, Value colour, Value *slots) {
    if (!value_is(colour, VALUE_TUPLE) || colour.object->op != 0 ||
        colour.object->count != expr->operand_count)
        return MATCH_NO;
    Match whole = MATCH_YES;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        Match item = expr_match(evaluator, &expr->operands[i], colour.object->items[i], slots);
        if (item == MATCH_NO || item == MATCH_FAILED)
            return item;
        if (item == MATCH_LATER)
            whole = item;
    }
    return whole;
}

Match expr_match(Evaluator *evaluator, const Expr *expr, Value colour, Value *slots) {
    if (expr->kind == EXPR_TUPLE)
        return match_tuple(evaluator, expr, colour, slots);
    if (expr_needs_unbound(expr, slots)) {
        if (expr->kind != EXPR_SLOT)
            return MATCH_LATER;
        slots[expr->slot] = colour;
        return MATCH_YES;
    }
    Value wanted;
    if (!expr_eval(evaluator, expr, slots, &wanted))
        return MATCH_FAILED;
    return value_equal(wanted, colour) ? MATCH_YES : MATCH_NO;
}

bool expr_mentions_slot(const Expr *expr, uint32_t slot) {
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (expr_mentions_slot(&expr->operands[i], slot))
            return true;
    return expr->kind == EXPR_SLOT && expr->slot == slot;
}
