#include "engine/pattern/steps.h"

#include "engine/pattern/nodes/structure.h"

// The fewest steps that hold the steps of each.
static Rat common_steps(Maker *maker, const Value *patterns, size_t count) {
    Rat common = RAT_INVALID;
    for (size_t i = 0; i < count; i++) {
        Rat steps = steps_of(maker, patterns[i]);
        if (rat_valid(steps) && steps.num > 0)
            common = rat_valid(common) ? rat_lcm(common, steps) : steps;
    }
    return common;
}

static Rat constant_of(Value item) {
    return value_is(item, VALUE_NUMBER) ? value_rat(item) : RAT_INVALID;
}

// `cat` leaves its count to be found among the patterns that it plays in turn.
static Rat stated_steps(Maker *maker, const Object *node) {
    if (!value_is_black(node->items[1]))
        return value_rat(node->items[1]);
    const Object *turns = node->items[0].object->items[0].object;
    return common_steps(maker, turns->items + 1, turns->count - 1);
}

Rat steps_of(Maker *maker, Value pattern) {
    const Object *node = pattern.object;
    const Value *items = node->items;
    if (!maker_spend(maker, 1))
        return RAT_INVALID;
    switch (node->op) {
    case NODE_SILENCE:
    case NODE_PURE:
        return RAT_ONE;
    case NODE_STEPS:
        return stated_steps(maker, node);
    case NODE_SEQUENCE:
        return rat_int(bounds_start(items[0], node->count - 1));
    case NODE_STACK:
        return common_steps(maker, items, node->count);
    case NODE_COUNT_UP:
        return items[2].num ? constant_of(items[1]) : RAT_ONE;
    case NODE_EUCLID:
        return constant_of(items[2]);
    case NODE_PULSES:
    case NODE_BEAT:
    case NODE_EUCLIDISH:
        return constant_of(items[1]);
    case NODE_PLY:
    case NODE_CHOP:
    case NODE_STRIATE:
        return rat_mul(steps_of(maker, items[0]), constant_of(items[1]));
    case NODE_ZOOM:
        return rat_mul(steps_of(maker, items[0]),
                       rat_sub(constant_of(items[2]), constant_of(items[1])));
    default:
        break;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        char role = node_role(node_types[node->op], i);
        if (role == ROLE_SOURCE || role == ROLE_RHYTHM || role == ROLE_OTHER)
            return steps_of(maker, items[i]);
    }
    return RAT_INVALID;
}

Value with_steps(Maker *maker, Value pattern, Rat steps) {
    if (!rat_valid(steps))
        return maker_fail(maker, NOWHERE, "this pattern's steps pass the limit of exact time");
    pattern = node_without_steps(pattern);
    // Counting on a maker of its own gives up, in a huge pattern, with no failure.
    enum { VISITS_MAX = 64 };
    Maker counter = {maker->store, &(Failure){0}, .steps = MAKING_STEPS_MAX - VISITS_MAX};
    Rat counted = steps_of(&counter, pattern);
    return !counter.failed && rat_valid(counted) && rat_equal(counted, steps)
               ? pattern
               : NODE(maker, STEPS, pattern, value_number(steps));
}

Value sequence_of_steps(Maker *maker, const Value *patterns, const Rat *weights, size_t count) {
    Rat total = RAT_ZERO;
    for (size_t i = 0; i < count; i++)
        total = rat_add(total, weights[i]);
    return with_steps(maker, node_sequence(maker, patterns, weights, count), total);
}
