// Functions that throw dice.
#include "engine/pattern/functions/function.h"
#include "engine/pattern/nodes/signals.h"

// The first argument if there is one before the last `others`; else the variant, in per cent.
static Value chance_of(const Checked *call, size_t others) {
    return call->count > others ? call->arguments[0]
                                : value_number(rat_make(call->function->variant, 100));
}

static Value build_degrade(const Checked *call) {
    return NODE(call->maker, DEGRADE, call->subject, chance_of(call, 0), value_int(DICE_DEGRADE),
                value_bool(false));
}

static Value build_undegrade(const Checked *call) {
    return NODE(call->maker, DEGRADE, call->subject, chance_of(call, 0), value_int(DICE_DEGRADE),
                value_bool(true));
}

static Value build_sometimes(const Checked *call) {
    Maker *maker = call->maker;
    Value shares[2];
    for (int chosen = 0; chosen < 2; chosen++)
        shares[chosen] = NODE(maker, DEGRADE, call->subject, chance_of(call, 1),
                              value_int(DICE_SOMETIMES), value_bool(chosen));
    return NODE(maker, STACK, shares[0], transformed(call, call->count - 1, shares[1]));
}

static Value build_some_cycles(const Checked *call) {
    Maker *maker = call->maker;
    Value thrown = node_steady(maker, NODE(maker, RAND, value_int(DICE_CYCLES)));
    return switched(maker, combined(maker, thrown, chance_of(call, 1), ARITHMETIC_LT),
                    call->subject, transformed(call, call->count - 1, call->subject));
}

Value random_whole(Maker *maker, Value count) {
    Value scaled = combined(maker, NODE(maker, RAND, value_int(DICE_RAND)), count, ARITHMETIC_MUL);
    return NODE(maker, MAP, scaled, value_int(UNARY_FLOOR));
}

static Value build_irand(const Checked *call) {
    return random_whole(call->maker, call->arguments[0]);
}

static Value build_brand(const Checked *call) {
    Maker *maker = call->maker;
    return combined(maker, NODE(maker, RAND, value_int(DICE_RAND)), chance_of(call, 0),
                    ARITHMETIC_LT);
}

static Value choice_among(const Checked *call, const Value *choices, const Rat *weights,
                          size_t count) {
    if (count == 0)
        return node_silence(call->maker);
    Value *items = NEW(Value, count + 2);
    items[0] = value_int(DICE_CHOOSE);
    items[1] = node_bounds(call->maker, weights, count);
    for (size_t i = 0; i < count; i++)
        items[i + 2] = pattern_of(call->maker, choices[i], NOWHERE);
    Value choice = node_make(call->maker, call->function->node, items, count + 2);
    free(items);
    return choice;
}

static Value build_choose(const Checked *call) {
    size_t count;
    const Value *choices = listed_arguments(call, &count);
    return choice_among(call, choices, NULL, count);
}

static bool has_patterned_weight(const Checked *call) {
    bool patterned = false;
    for (size_t i = 0; i < call->count; i++) {
        if (!is_pair(call->arguments[i]))
            return false;
        patterned |= value_is(plain_of(call->arguments[i].object->items[1]), VALUE_PATTERN);
    }
    return patterned;
}

// The weights are read at the moment of the throw, and each choice takes its stretch of their sum.
static Value choice_by_patterns(const Checked *call) {
    Maker *maker = call->maker;
    bool by_cycle = call->function->node == NODE_CHOOSE_CYCLES;
    Value thrown = NODE(maker, RAND, value_int(DICE_CHOOSE));
    Value *bounds = NEW(Value, call->count + 1), *layers = NEW(Value, call->count);
    bounds[0] = combined(maker, thrown, value_int(0), ARITHMETIC_MUL);
    for (size_t i = 0; i < call->count; i++) {
        Value weight = numbers_of(maker, call->function, call->arguments[i].object->items[1],
                                  argument_span(call, i));
        bounds[i + 1] =
            combined(maker, bounds[i], combined(maker, weight, value_int(0), ARITHMETIC_MAX),
                     ARITHMETIC_ADD);
    }
    Value mark = combined(maker, thrown, bounds[call->count], ARITHMETIC_MUL);
    for (size_t i = 0; i < call->count; i++) {
        Value choice =
            pattern_of(maker, call->arguments[i].object->items[0], argument_span(call, i));
        Value wins = combined(maker, combined(maker, mark, bounds[i], ARITHMETIC_GTE),
                              combined(maker, mark, bounds[i + 1], ARITHMETIC_LT), ARITHMETIC_MUL);
        layers[i] = by_cycle ? NODE(maker, WHEN, node_silence(maker), wins, choice)
                             : NODE(maker, STRUCT, wins, choice);
    }
    Value choice = node_make(maker, NODE_STACK, layers, call->count);
    free(bounds);
    free(layers);
    return choice;
}

static Value build_wchoose(const Checked *call) {
    if (has_patterned_weight(call))
        return choice_by_patterns(call);
    Rat *weights = NEW(Rat, call->count);
    size_t count = weighted_arguments(call, 1, weights);
    Value choice = choice_among(call, call->arguments, weights, count);
    free(weights);
    return choice;
}

// clang-format off
static const Function functions[] = {
    {{"rand"}, "", "", build_node,
     "A signal of random numbers from 0 up to 1.",
     "s(\"hh*8\").pan(rand)", .subject = SUBJECT_NONE, .node = NODE_RAND, .variant = DICE_RAND},
    {{"irand"}, "n", "n", build_irand,
     "A signal of random whole numbers from 0 to n - 1.",
     "note(irand(12).segment(4))", .subject = SUBJECT_NONE},
    {{"brand"}, "", "", build_brand,
     "A signal that is 1 or 0 at random.",
     "s(\"hh*8\").mask(brand)", .subject = SUBJECT_NONE, .variant = 50},
    {{"brandBy"}, "chance", "n", build_brand,
     "A signal that is 1 with some chance, else 0.",
     "s(\"hh*8\").mask(brandBy(0.8))", .subject = SUBJECT_NONE},
    {{"perlin"}, "", "", build_node,
     "A signal that glides to a new random number each cycle.",
     "s(\"hh*8\").gain(perlin.range(0.6, 1))", .subject = SUBJECT_NONE, .node = NODE_PERLIN},
    {{"berlin"}, "", "", build_node,
     "A signal that climbs from a new random number each cycle.",
     "note(berlin.range(0, 24).floor().segment(8))", .subject = SUBJECT_NONE, .node = NODE_BERLIN},
    {{"choose"}, "value…", "v*", build_choose,
     "A signal of values chosen at random.",
     "s(choose('bd', 'sd', 'hh').segment(8))", .subject = SUBJECT_NONE, .node = NODE_CHOOSE},
    {{"wchoose"}, "[value, weight]…", "v*", build_wchoose,
     "As choose, with weights, which may be patterns or signals.",
     "s(wchoose(['hh', 3], ['sd', 1]).segment(8))", .subject = SUBJECT_NONE, .node = NODE_CHOOSE},
    {{"chooseCycles", "randcat", "cycleChoose"}, "pattern…", "v*", build_choose,
     "Plays a pattern chosen at random each cycle.",
     "chooseCycles(s(\"bd*2\"), s(\"hh*4\"))", .subject = SUBJECT_NONE, .node = NODE_CHOOSE_CYCLES},
    {{"wchooseCycles", "wrandcat"}, "[pattern, weight]…", "v*", build_wchoose,
     "As chooseCycles, with weights.",
     "wchooseCycles([s(\"bd*2\"), 3], [s(\"sd*4\"), 1])",
     .subject = SUBJECT_NONE, .node = NODE_CHOOSE_CYCLES},
    {{"degrade"}, "", "", build_degrade,
     "Drops half of the events, at random.",
     "s(\"hh*16\").degrade()", .variant = 50},
    {{"degradeBy"}, "chance", "n", build_degrade,
     "Drops each event with some chance.",
     "s(\"hh*16\").degradeBy(0.2)", .subject = SUBJECT_PATTERN},
    {{"undegrade"}, "", "", build_undegrade,
     "Keeps just the events that degrade would drop.",
     "s(\"hh*16\").undegrade()", .variant = 50},
    {{"undegradeBy"}, "chance", "n", build_undegrade,
     "Keeps just the events that degradeBy would drop.",
     "s(\"hh*16\").undegradeBy(0.2)", .subject = SUBJECT_PATTERN},
    {{"sometimesBy"}, "chance, transform", "nf", build_sometimes,
     "Applies a transform to each event with some chance.",
     "s(\"hh*8\").sometimesBy(0.3, ply(2))", .subject = SUBJECT_PATTERN},
    {{"always"}, "transform", "f", build_sometimes,
     "Applies a transform to every event.",
     "s(\"hh*8\").always(gain(0.7))", .variant = 100},
    {{"almostAlways"}, "transform", "f", build_sometimes,
     "Applies a transform to nine events in ten.",
     "s(\"hh*8\").almostAlways(gain(0.7))", .variant = 90},
    {{"often"}, "transform", "f", build_sometimes,
     "Applies a transform to three events in four.",
     "s(\"hh*8\").often(gain(0.7))", .variant = 75},
    {{"sometimes"}, "transform", "f", build_sometimes,
     "Applies a transform to half of the events.",
     "s(\"hh*8\").sometimes(speed(2))", .variant = 50},
    {{"rarely"}, "transform", "f", build_sometimes,
     "Applies a transform to one event in four.",
     "s(\"hh*8\").rarely(ply(2))", .variant = 25},
    {{"almostNever"}, "transform", "f", build_sometimes,
     "Applies a transform to one event in ten.",
     "s(\"hh*8\").almostNever(ply(3))", .variant = 10},
    {{"never"}, "transform", "f", build_sometimes,
     "Leaves a transform written, but unheard.",
     "s(\"hh*8\").never(ply(3))", .variant = 0},
    {{"someCycles"}, "transform", "f", build_some_cycles,
     "Applies a transform to half of the cycles.",
     "s(\"bd sd\").someCycles(fast(2))", .variant = 50},
    {{"someCyclesBy"}, "chance, transform", "nf", build_some_cycles,
     "Applies a transform to each cycle with some chance.",
     "s(\"bd sd\").someCyclesBy(0.2, rev)", .subject = SUBJECT_PATTERN},
    {{"shuffle"}, "n", "n", build_node,
     "Plays each of a cycle's n slices once, in a random order.",
     "note(\"0 2 4 7\").shuffle(4)", .node = NODE_SHUFFLE},
    {{"scramble"}, "n", "n", build_node,
     "Plays n slices of a cycle, each chosen at random.",
     "note(\"0 2 4 7\").scramble(4)", .node = NODE_SHUFFLE, .variant = true},
    {{"seed"}, "n", "n", build_node,
     "Gives the pattern other dice.",
     "s(\"hh*16?\").seed(7)", .node = NODE_SEED},
};
// clang-format on

TOPIC(chance, "Chance", functions);
