// Functions that slice samples and fit them to time.
#include "engine/pattern/functions/function.h"

static Value fitted(Maker *maker, Value pattern) {
    return NODE(maker, FIT, pattern, store_string(maker->store, "c"));
}

static Value build_fit(const Checked *call) {
    return fitted(call->maker, call->subject);
}

// The variant says whether each slice is fitted to its event.
static Value build_slice(const Checked *call) {
    Maker *maker = call->maker;
    Value cuts = call->arguments[0];
    // Whole numbers in a tuple are a sequence of counts, as for any other function.
    bool has_points = false, is_numbers = value_is(cuts, VALUE_TUPLE);
    for (uint32_t i = 0; is_numbers && i < cuts.object->count; i++) {
        is_numbers = value_is_numeric(cuts.object->items[i]);
        has_points = is_numbers && (has_points || value_double(cuts.object->items[i]) < 1);
    }
    Value items[] = {rhythm_of(call, call->arguments[1], argument_span(call, 1)), call->subject,
                     has_points ? cuts
                                : numbers_of(maker, call->function, cuts, argument_span(call, 0))};
    Value slices =
        node_make(maker, has_points ? NODE_SLICE_AT : NODE_SLICE, items, COUNT_OF(items));
    return call->function->variant ? fitted(call->maker, slices) : slices;
}

static Value build_random_slice(const Checked *call) {
    Maker *maker = call->maker;
    Value count = call->arguments[0], first = random_whole(maker, count);
    Value last = combined(maker, first, value_int(1), ARITHMETIC_ADD);
    Value begun = with_control(maker, call->subject, CONTROL_BEGIN,
                               combined(maker, first, count, ARITHMETIC_DIV), ARITHMETIC_SET);
    return with_control(maker, begun, CONTROL_END, combined(maker, last, count, ARITHMETIC_DIV),
                        ARITHMETIC_SET);
}

static Value build_loop_at(const Checked *call) {
    Maker *maker = call->maker;
    Value cycles = call->arguments[0], slowed = NODE(maker, SLOW, call->subject, cycles);
    Value speed = combined(maker, cycles, value_int(-1), ARITHMETIC_POW);
    return with_control(maker, with_control(maker, slowed, CONTROL_SPEED, speed, ARITHMETIC_MUL),
                        CONTROL_UNIT, store_string(maker->store, "c"), ARITHMETIC_SET);
}

static Value build_hurry(const Checked *call) {
    Maker *maker = call->maker;
    return with_control(maker, NODE(maker, FAST, call->subject, call->arguments[0]), CONTROL_SPEED,
                        call->arguments[0], ARITHMETIC_MUL);
}

static Value build_scrub(const Checked *call) {
    Maker *maker = call->maker;
    Value keys =
        store_tuple(maker->store, (Value[]){value_int(CONTROL_BEGIN), value_int(CONTROL_SPEED)}, 2);
    Value places =
        NODE(maker, AS, rhythm_of(call, call->arguments[0], argument_span(call, 0)), keys);
    Value sounds = with_control(maker, call->subject, CONTROL_BEGIN, value_int(1), ARITHMETIC_SET);
    sounds = with_control(maker, sounds, CONTROL_SPEED, value_int(1), ARITHMETIC_MUL);
    Value scrubbed =
        NODE(maker, COMBINE, places, sounds, value_int(ARITHMETIC_MUL + ARITHMETIC_SWAPPED));
    return with_control(maker, scrubbed, CONTROL_LEGATO, value_int(1), ARITHMETIC_SET);
}

static Value build_samples(const Checked *call) {
    if (call->count < 2)
        return maker_fail(
            call->maker, NOWHERE,
            "to load sounds, name a folder on a line of its own, as in !samples 'drums'");
    return NODE(call->maker, ZIP_VALUES,
                rhythm_of(call, call->arguments[0], argument_span(call, 0)),
                node_steady(call->maker, call->arguments[1]));
}

// clang-format off
static const Function functions[] = {
    {{"chop"}, "n", "n", build_node,
     "Cuts each event into n, which play its sample's slices in turn.",
     "s(\"cp\").chop(4).rev()", .node = NODE_CHOP},
    {{"striate"}, "n", "n", build_node,
     "Plays the cycle n times, each with the next slice of every sample.",
     "s(\"cp sd\").striate(4)", .node = NODE_STRIATE},
    {{"striateBy"}, "n, share", "nn", build_node,
     "As striate, but each slice is that share of the sample, so slices may overlap.",
     "s(\"cp\").striateBy(8, 1/4)", .node = NODE_STRIATE_BY},
    {{"randslice"}, "n", "n", build_random_slice,
     "Each event plays one of its sample's n slices, chosen at random.",
     "s(\"cp*8\").randslice(4)", .subject = SUBJECT_PATTERN},
    {{"slice"}, "n, slices", "vn", build_slice,
     "Cuts the sample into n slices, or at a tuple of points, and plays those numbered.",
     "s(\"cp\").slice(4, \"0 2 1 0\")", .subject = SUBJECT_PATTERN},
    {{"splice"}, "n, slices", "vn", build_slice,
     "As slice, at the speed that makes each slice fill its step.",
     "s(\"cp\").splice(4, \"0 [2 1]\")", .variant = true},
    {{"fit"}, "", "", build_fit,
     "Sets the speed so that each sample, or slice, fills its event.",
     "s(\"cp*4\").fit()", .subject = SUBJECT_PATTERN},
    {{"loopAt"}, "cycles", "n", build_loop_at,
     "Stretches the pattern and its sample over so many cycles.",
     "s(\"cp\").loopAt(2)", .subject = SUBJECT_PATTERN},
    {{"hurry"}, "factor", "n", build_hurry,
     "Speeds up both the pattern and its samples.",
     "s(\"bd sd\").hurry(2)", .subject = SUBJECT_PATTERN},
    {{"scrub"}, "positions", "p", build_scrub,
     "Plays the sample from each position, from 0 to 1, until the next; `0.5:2` also doubles "
     "the speed.",
     "s(\"cr\").scrub(\"0 0.25 0.1:2\")", .subject = SUBJECT_PATTERN},
    {{"samples"}, "names, numbers", "p?n", build_samples,
     "Joins sounds' names to their numbers, with a new event whenever either has one.",
     "s(samples(\"bd sd\", run(4)))", .subject = SUBJECT_NONE},
};
// clang-format on

TOPIC(samples, "Samples", functions);
