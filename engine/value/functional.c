#include "engine/value/functional.h"

// Copying and hashing this many items costs about one step of the evaluator.
enum { ITEMS_PER_STEP = 8 };

// The slots of one case or call. Most are few enough for the stack.
typedef struct {
    Value few[12];
    Value *slots;
} CallFrame;

static Value *frame_open(CallFrame *frame, size_t size) {
    // Rounded up, or a list that grows by one would leave a hole in the heap at each size.
    size_t room = COUNT_OF(frame->few);
    while (room < size)
        room *= 2;
    return frame->slots = room == COUNT_OF(frame->few) ? frame->few : NEW(Value, room);
}

static void frame_close(CallFrame *frame) {
    if (frame->slots != frame->few)
        free(frame->slots);
}

static void copy_values(Value *to, const Value *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

void list_charge(Evaluator *evaluator, size_t count) {
    budget_spend(evaluator->budget, (int64_t)(count / ITEMS_PER_STEP));
}

bool list_make(Evaluator *evaluator, const Value *items, size_t count, SourceSpan at, Value *list) {
    if (count > LIST_LENGTH_MAX)
        return failure_set(&evaluator->budget->failure, at,
                           "this has more than %d items, which is the limit", LIST_LENGTH_MAX);
    list_charge(evaluator, count);
    *list = store_shaped(evaluator->store, SHAPE_LIST, items, count);
    return true;
}

bool list_prepend(Evaluator *evaluator, Value first, Value rest, SourceSpan at, Value *list) {
    CallFrame frame;
    size_t count = rest.object->count;
    Value *items = frame_open(&frame, count + 1);
    items[0] = first;
    copy_values(items + 1, rest.object->items, count);
    bool made = list_make(evaluator, items, count + 1, at, list);
    frame_close(&frame);
    return made;
}

static Match destructure_tuple(Evaluator *evaluator, const Expr *pattern, Value value,
                               Value *slots) {
    if (!value_has_shape(value, pattern->shape) || value.object->count != pattern->operand_count)
        return MATCH_NO;
    Match match = MATCH_YES;
    for (uint32_t i = 0; match == MATCH_YES && i < pattern->operand_count; i++)
        match = expr_destructure(evaluator, &pattern->operands[i], value.object->items[i], slots);
    return match;
}

static Match destructure_list(Evaluator *evaluator, const Expr *pattern, Value list, Value *slots) {
    if (!value_has_shape(list, SHAPE_LIST) || list.object->count == 0)
        return MATCH_NO;
    Match match = expr_destructure(evaluator, &pattern->operands[0], list.object->items[0], slots);
    if (match != MATCH_YES)
        return match;
    Value rest;
    return list_make(evaluator, list.object->items + 1, list.object->count - 1, pattern->at, &rest)
               ? expr_destructure(evaluator, &pattern->operands[1], rest, slots)
               : MATCH_FAILED;
}

Match expr_destructure(Evaluator *evaluator, const Expr *pattern, Value value, Value *slots) {
    Value wanted;
    switch (pattern->kind) {
    case EXPR_SLOT:
        if (value_is(slots[pattern->slot], VALUE_UNBOUND))
            slots[pattern->slot] = value;
        wanted = slots[pattern->slot];
        break;
    case EXPR_TUPLE:
        return destructure_tuple(evaluator, pattern, value, slots);
    case EXPR_CONS:
        return destructure_list(evaluator, pattern, value, slots);
    case EXPR_BOTH: {
        Match match = expr_destructure(evaluator, &pattern->operands[0], value, slots);
        return match == MATCH_YES ? expr_destructure(evaluator, &pattern->operands[1], value, slots)
                                  : match;
    }
    default:
        if (!expr_eval(evaluator, pattern, slots, &wanted))
            return MATCH_FAILED;
    }
    return value_equal(wanted, value) ? MATCH_YES : MATCH_NO;
}

static bool refuse_subject(Evaluator *evaluator, const Expr *expr, Value subject) {
    Text text = {0};
    value_write(&text, subject);
    failure_set(&evaluator->budget->failure, expr->at, "no case here matches %s", text.items);
    VEC_FREE(text);
    return false;
}

static bool eval_case(Evaluator *evaluator, const Expr *expr, const Value *outer, Value *result) {
    Value subject;
    if (!expr_eval(evaluator, &expr->operands[0], outer, &subject))
        return false;
    CallFrame frame;
    Value *slots = frame_open(&frame, expr->scope.outer + expr->scope.added);
    copy_values(slots, outer, expr->scope.outer);
    Match match = MATCH_NO;
    uint32_t branch = 1;
    for (; match == MATCH_NO && branch < expr->operand_count; branch += 2) {
        for (uint32_t i = 0; i < expr->scope.added; i++)
            slots[expr->scope.outer + i] = UNBOUND;
        match = expr_destructure(evaluator, &expr->operands[branch], subject, slots);
    }
    bool done = match == MATCH_NO
                    ? refuse_subject(evaluator, expr, subject)
                    : match == MATCH_YES &&
                          expr_eval(evaluator, &expr->operands[branch - 1], slots, result);
    frame_close(&frame);
    return done;
}

// A closure's items: the address of its group's bodies, their number, which of them it is, and the
// slots that it captured.
enum { CLOSURE_BODIES, CLOSURE_GROUP_SIZE, CLOSURE_MEMBER, CLOSURE_CAPTURED };

static Value closure_make(Store *store, const Expr *bodies, int64_t group_size, int64_t member,
                          const Value *captured, size_t count) {
    CallFrame frame;
    Value *items = frame_open(&frame, CLOSURE_CAPTURED + count);
    items[CLOSURE_BODIES] = value_int((intptr_t)bodies);
    items[CLOSURE_GROUP_SIZE] = value_int(group_size);
    items[CLOSURE_MEMBER] = value_int(member);
    copy_values(items + CLOSURE_CAPTURED, captured, count);
    Value closure =
        store_object(store, VALUE_FUNCTION, 0, items, CLOSURE_CAPTURED + count, NOWHERE, BLACK);
    frame_close(&frame);
    return closure;
}

bool closure_call(Evaluator *evaluator, Value closure, Value argument, Value *result) {
    const Value *items = closure.object->items, *captured = items + CLOSURE_CAPTURED;
    const Expr *bodies = (const Expr *)(intptr_t)items[CLOSURE_BODIES].num;
    int64_t group_size = items[CLOSURE_GROUP_SIZE].num, member = items[CLOSURE_MEMBER].num;
    size_t count = closure.object->count - CLOSURE_CAPTURED;
    CallFrame frame;
    Value *slots = frame_open(&frame, count + (size_t)group_size + 1), *group = slots + count;
    copy_values(slots, captured, count);
    for (int64_t i = 0; i < group_size; i++)
        group[i] = i == member
                       ? closure
                       : closure_make(evaluator->store, bodies, group_size, i, captured, count);
    group[group_size] = argument;
    bool done = expr_eval(evaluator, &bodies[member], slots, result);
    frame_close(&frame);
    return done;
}

bool functional_eval(Evaluator *evaluator, const Expr *expr, const Value *slots, Value *result) {
    if (expr->kind == EXPR_CASE)
        return eval_case(evaluator, expr, slots, result);
    *result = closure_make(evaluator->store, expr->operands, expr->operand_count,
                           expr->scope.member, slots, expr->scope.outer);
    return true;
}
