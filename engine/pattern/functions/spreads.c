// Functions that try a function with each of several values.
#include "engine/pattern/functions/function.h"
#include "engine/pattern/nodes/signals.h"

typedef enum { SPREAD_SLOW, SPREAD_FAST, SPREAD_RANDOM } SpreadKind;

static Value spread_over(const Checked *call, SpreadKind kind, Value function, Value values,
                         Value pattern) {
    Maker *maker = call->maker;
    size_t count;
    const Value *listed = listed_arguments(&(Checked){.arguments = &values, .count = 1}, &count);
    Value *items = NEW(Value, count + 2), *versions = items + 2;
    for (size_t i = 0; i < count; i++)
        versions[i] = transformed_by(call, function, listed[i], pattern);
    items[0] = value_int(DICE_CHOOSE);
    Value spread = kind == SPREAD_SLOW   ? in_turn(maker, versions, count)
                   : kind == SPREAD_FAST ? node_sequence(maker, versions, NULL, count)
                                         : node_make(maker, NODE_CHOOSE_CYCLES, items, count + 2);
    free(items);
    return spread;
}

static Value build_spread(const Checked *call) {
    return spread_over(call, (SpreadKind)call->function->variant, call->arguments[0],
                       call->arguments[1], call->subject);
}

static Value build_spread_transforms(const Checked *call) {
    Maker *maker = call->maker;
    Value all = call->count == 1 ? call->arguments[0]
                                 : store_tuple(maker->store, call->arguments, call->count);
    return spread_over(call, SPREAD_SLOW, store_string(maker->store, "apply"), all, call->subject);
}

static Value build_smash(const Checked *call) {
    Value sliced = node_make(call->maker, call->function->node,
                             (Value[]){call->subject, call->arguments[0]}, 2);
    return spread_over(call, SPREAD_SLOW, store_string(call->maker->store, "slow"),
                       call->arguments[1], sliced);
}

const Function *function_taking_a_name(const Function *function, size_t argument_count) {
    // With one argument, `spread` is a control.
    if (argument_count >= 2 && strcmp(function_name(function), "spread") == 0)
        return function_find("slowspread");
    return function->build == build_spread ? function : NULL;
}

// clang-format off
static const Function functions[] = {
    {{"slowspread"}, "function, values", "vv", build_spread,
     "Gives a function the next value each cycle. With these two arguments, `spread` is the same.",
     "s(\"bd sd\").slowspread(fast, [2, 3, 4])", .subject = SUBJECT_PATTERN},
    {{"fastspread"}, "function, values", "vv", build_spread,
     "As slowspread, with all the results fitted into one cycle.",
     "s(\"bd sd\").fastspread(n => off(n, speed(2)), [1/4, 1/8])", .variant = SPREAD_FAST},
    {{"spreadChoose", "spreadr"}, "function, values", "vv", build_spread,
     "As slowspread, with a value chosen at random each cycle.",
     "s(\"bd sd\").spreadChoose(ply, [1, 2, 3])", .variant = SPREAD_RANDOM},
    {{"spreadf"}, "transform…", "v*", build_spread_transforms,
     "Applies the next transform each cycle.",
     "s(\"bd sd\").spreadf(rev, fast(2), speed(2))", .subject = SUBJECT_PATTERN},
    {{"smash"}, "n, slownesses", "nv", build_smash,
     "Plays striate(n) slowed by the next of some numbers each cycle.",
     "s(\"cp sd\").smash(3, [1, 2])", .node = NODE_STRIATE},
    {{"smashChop"}, "n, slownesses", "nv", build_smash,
     "As smash, with chop in place of striate.",
     "s(\"cp sd\").smashChop(3, [1, 2])", .node = NODE_CHOP},
};
// clang-format on

TOPIC(spreads, "Several values in turn", functions);
