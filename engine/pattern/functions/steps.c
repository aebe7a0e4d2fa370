// Functions that count in a pattern's steps, not in cycles; see steps.h.
#include "engine/pattern/steps.h"

#include "engine/pattern/functions/function.h"
#include "engine/pattern/nodes/structure.h"

// Patterns that will share a cycle by their steps.
typedef struct {
    VEC(Value) patterns;
    VEC(Rat) steps;
} StepList;

static Rat counted_steps(const Checked *call, Value pattern) {
    Rat steps = steps_of(call->maker, pattern);
    if (rat_valid(steps))
        return steps;
    maker_fail(
        call->maker, NOWHERE,
        "`%s` cannot tell how many steps this pattern has; say so, as in stepcat([4, PATTERN])",
        function_name(call->function));
    return RAT_ONE;
}

static void list_add(Maker *maker, StepList *list, Value pattern, Rat steps) {
    if (!rat_valid(steps))
        maker_fail(maker, NOWHERE, "this pattern's steps pass the limit of exact time");
    if (maker_spend(maker, 1) && steps.num > 0) {
        VEC_PUSH(list->patterns, pattern);
        VEC_PUSH(list->steps, steps);
    }
}

static void list_add_counted(const Checked *call, StepList *list, Value value) {
    Value pattern = pattern_of(call->maker, value, NOWHERE);
    list_add(call->maker, list, pattern, counted_steps(call, pattern));
}

// Frees the list.
static Value list_joined(Maker *maker, StepList *list) {
    Value joined =
        sequence_of_steps(maker, list->patterns.items, list->steps.items, list->steps.count);
    VEC_FREE(list->patterns);
    VEC_FREE(list->steps);
    return joined;
}

// Adds the first `count` of the pattern's steps, or the last if it is negative.
static void list_add_taken(Maker *maker, StepList *list, Value pattern, Rat steps, Rat count) {
    Rat taken = rat_valid(count) ? rat_min((Rat){llabs(count.num), count.den}, steps) : count;
    Rat share = steps.num > 0 ? rat_div(taken, steps) : RAT_ONE;
    if (rat_valid(share) && !rat_equal(share, RAT_ONE))
        pattern = NODE(maker, ZOOM, pattern,
                       value_number(count.num < 0 ? rat_sub(RAT_ONE, share) : RAT_ZERO),
                       value_number(count.num < 0 ? RAT_ONE : share));
    list_add(maker, list, pattern, rat_valid(share) ? taken : share);
}

// What is left of `steps` when `count` are dropped, as a count to take.
static Rat left_after(Rat steps, Rat count) {
    Rat left = rat_sub(steps, (Rat){llabs(count.num), count.den});
    return !rat_valid(left) ? left
           : left.num < 0   ? RAT_ZERO
           : count.num < 0  ? left
                            : rat_negate(left);
}

typedef enum {
    STEPS_TAKE,
    STEPS_DROP,
    STEPS_EXPAND,
    STEPS_CONTRACT,
    STEPS_EXTEND,
    STEPS_REPLICATE,
    STEPS_SHRINK,
    STEPS_GROW
} Stepwise;

// The pattern again and again, with `by` more steps dropped each time; to grow, the other way
// round.
static void list_add_shrinking(Maker *maker, StepList *list, Value pattern, Rat steps, Rat by,
                               bool grows) {
    int64_t times = rat_ceil(steps);
    for (int64_t i = 0; i < times && !maker->failed; i++) {
        Rat dropped = rat_mul(by, rat_int(grows ? i + 1 - times : i));
        list_add_taken(maker, list, pattern, steps,
                       rat_valid(dropped) ? left_after(steps, dropped) : dropped);
    }
}

static void list_add_changed(const Checked *call, StepList *list, Rat steps, Rat number) {
    Maker *maker = call->maker;
    Value pattern = call->subject;
    Stepwise kind = (Stepwise)call->function->variant;
    if (kind == STEPS_TAKE || kind == STEPS_DROP) {
        list_add_taken(maker, list, pattern, steps,
                       kind == STEPS_TAKE ? number : left_after(steps, number));
    } else if (kind == STEPS_SHRINK || kind == STEPS_GROW) {
        list_add_shrinking(maker, list, pattern, steps, number, kind == STEPS_GROW);
    } else if (number.num > 0) {
        if (kind == STEPS_REPLICATE)
            pattern = NODE(maker, REPEAT_CYCLES, pattern, value_number(number));
        if (kind >= STEPS_EXTEND)
            pattern = NODE(maker, FAST, pattern, value_number(number));
        list_add(maker, list, pattern,
                 kind == STEPS_CONTRACT ? rat_div(steps, number) : rat_mul(steps, number));
    }
}

// Each number of the argument's cycle gives a version of the pattern, and these share the cycle by
// their steps. The whole counts as its first cycle does.
static Value build_stepwise(const Checked *call) {
    Maker *maker = call->maker;
    Rat steps = counted_steps(call, call->subject);
    NumbersByCycle all = {0};
    size_t count = numbers_by_cycle(call, call->arguments[0], argument_span(call, 0), &all);
    Value *cycles = NEW(Value, count + 1);
    cycles[0] = node_silence(maker);
    for (size_t cycle = 0; cycle < count; cycle++) {
        StepList list = {0};
        for (size_t i = all.starts.items[cycle]; i < all.starts.items[cycle + 1]; i++)
            list_add_changed(call, &list, steps, all.numbers.items[i]);
        cycles[cycle] = list_joined(maker, &list);
    }
    Value result = cycles[0];
    if (count > 1)
        result =
            with_steps(maker,
                       picking(maker, NODE_PICK, counting_cycles(maker, value_int((int64_t)count)),
                               PICK_RUNNING, cycles, count),
                       steps_of(maker, result));
    free(cycles);
    VEC_FREE(all.numbers);
    VEC_FREE(all.starts);
    return result;
}

static Value paced(const Checked *call, Value pattern, Value pace) {
    Maker *maker = call->maker;
    Rat steps = counted_steps(call, pattern);
    if (steps.num == 0)
        return pattern;
    pace = plain_of(pace);
    Value result = NODE(maker, FAST, NODE(maker, SLOW, pattern, value_number(steps)), pace);
    return value_is(pace, VALUE_NUMBER) && pace.num >= 0
               ? with_steps(maker, result, value_rat(pace))
               : result;
}

static Value build_pace(const Checked *call) {
    return paced(call, call->subject, call->arguments[0]);
}

static Value build_gap(const Checked *call) {
    Value steps = plain_of(call->arguments[0]);
    if (!value_is(steps, VALUE_NUMBER) || steps.num < 0)
        return refuse_value(call->maker, call->function, "one number, 0 or more", steps,
                            argument_span(call, 0), NULL);
    return with_steps(call->maker, node_silence(call->maker), value_rat(steps));
}

// The variant says whether they take turns step by step, as for `zip`.
static Value build_polymeter(const Checked *call) {
    Maker *maker = call->maker;
    Rat common = RAT_ZERO;
    for (size_t i = 0; i < call->count; i++) {
        Rat steps = counted_steps(call, call->arguments[i]);
        common = steps.num == 0 ? common : common.num == 0 ? steps : rat_lcm(common, steps);
        if (!rat_valid(common))
            return with_steps(maker, call->arguments[i], common);
        call->arguments[i] = paced(call, call->arguments[i], value_int(1));
    }
    Value all = call->function->variant
                    ? in_turn(maker, call->arguments, call->count)
                    : node_make(maker, NODE_STACK, call->arguments, call->count);
    return with_steps(maker, NODE(maker, FAST, all, value_number(common)), common);
}

static Value build_stepalt(const Checked *call) {
    Rat rounds = RAT_ONE;
    for (size_t i = 0; i < call->count; i++)
        if (value_is(call->arguments[i], VALUE_TUPLE) && rounds.num <= MAKING_STEPS_MAX)
            rounds = rat_lcm(rounds, rat_int(MAX_OF(call->arguments[i].object->count, 1)));
    StepList list = {0};
    for (size_t i = 0; i < (size_t)rounds.num * call->count && !call->maker->failed; i++) {
        size_t count;
        const Value *group = listed_arguments(
            &(Checked){.arguments = &call->arguments[i % call->count], .count = 1}, &count);
        list_add_counted(call, &list, group[i / call->count % count]);
    }
    return list_joined(call->maker, &list);
}

static Value build_tour(const Checked *call) {
    StepList list = {0};
    for (size_t round = 0; round <= call->count && !call->maker->failed; round++) {
        for (size_t i = 0; i <= call->count; i++) {
            if (i == call->count - round)
                list_add_counted(call, &list, call->subject);
            if (i < call->count)
                list_add_counted(call, &list, call->arguments[i]);
        }
    }
    return list_joined(call->maker, &list);
}

// clang-format off
static const Function functions[] = {
    {{"pace", "steps"}, "steps", "n", build_pace,
     "Plays so many of the pattern's steps in each cycle.",
     "s(\"bd sd cp\").pace(4)", .subject = SUBJECT_PATTERN},
    {{"take"}, "steps", "n", build_stepwise,
     "Keeps the first steps, or the last if the number is negative.",
     "s(\"bd cp ht mt\").take(\"1 2 3\")", .variant = STEPS_TAKE},
    {{"drop"}, "steps", "n", build_stepwise,
     "Leaves out the first steps, or the last if the number is negative.",
     "s(\"bd cp ht mt\").drop(1)", .variant = STEPS_DROP},
    {{"expand"}, "factor", "n", build_stepwise,
     "Makes each step count for so many.",
     "s(\"bd sd\").expand(\"2 1\").pace(8)", .variant = STEPS_EXPAND},
    {{"contract"}, "factor", "n", build_stepwise,
     "Makes so many steps count for one.",
     "s(\"bd sd\").contract(\"1 2\").pace(4)", .variant = STEPS_CONTRACT},
    {{"extend"}, "factor", "n", build_stepwise,
     "Plays so many cycles in one, and counts all their steps.",
     "stepcat(s(\"bd <sd cp>\").extend(2), s(\"hh\"))", .variant = STEPS_EXTEND},
    {{"replicate"}, "factor", "n", build_stepwise,
     "As extend, but plays the same cycle each time.",
     "stepcat(s(\"bd <sd cp>\").replicate(2), s(\"hh\"))", .variant = STEPS_REPLICATE},
    {{"shrink"}, "steps", "n", build_stepwise,
     "Plays the pattern again and again, dropping more of its steps each time.",
     "note(\"0 2 4 7\").shrink(1).pace(8)", .variant = STEPS_SHRINK},
    {{"grow"}, "steps", "n", build_stepwise,
     "Plays the pattern again and again, with more of its steps each time.",
     "note(\"0 2 4 7\").grow(1).pace(8)", .variant = STEPS_GROW},
    {{"gap"}, "steps", "n", build_gap,
     "A rest that counts as so many steps.",
     "stepcat(s(\"bd\"), gap(2), s(\"sd\"))", .subject = SUBJECT_NONE},
    {{"polymeter", "pm"}, "pattern…", "p*", build_polymeter,
     "Plays the patterns together, step against step, until all end at once.",
     "polymeter(s(\"bd sd cp\"), s(\"hh oh\")).pace(4)", .subject = SUBJECT_NONE},
    {{"zip"}, "pattern…", "p*", build_polymeter,
     "Plays a step of each pattern in turn.",
     "zip(s(\"bd sd\"), s(\"hh oh cp\")).pace(8)", .subject = SUBJECT_NONE, .variant = true},
    {{"stepalt"}, "patterns…", "v*", build_stepalt,
     "As stepcat, going round until each tuple has given all its patterns in turn.",
     "stepalt([s(\"bd cp\"), s(\"mt\")], s(\"hh\"))", .subject = SUBJECT_NONE},
    {{"tour"}, "pattern…", "p*", build_tour,
     "Plays the others again and again, with the pattern one place earlier among them each time.",
     "s(\"cp\").tour(s(\"bd bd\"), s(\"hh hh\")).pace(8)", .subject = SUBJECT_PATTERN},
};
// clang-format on

TOPIC(steps, "Steps", functions);
