// Functions about scales and transposing.
#include "engine/pattern/functions/function.h"
#include "engine/pattern/harmony.h"

static bool is_scale(Value name) {
    return tonality_read(name, &(Tonality){0}, NULL);
}

static Value build_scale(const Checked *call) {
    Value names = node_without_steps(call->arguments[0]);
    if (node_is(names, NODE_PAIR) && !node_is(names.object->items[0], NODE_PAIR))
        names = pattern_of(call->maker, names.object->items[1], argument_span(call, 0));
    SourceSpan at = argument_span(call, 0);
    Value misfit = misfit_of(names, is_scale, &at);
    const char *nearest = NULL;
    if (!value_is_black(misfit) && !tonality_read(misfit, &(Tonality){0}, &nearest))
        return refuse_value(call->maker, call->function, "a scale such as 'minor' or 'c:dorian'",
                            misfit, at, nearest);
    return build_node(call);
}

static Value build_to_scale(const Checked *call) {
    if (!is_scale(call->arguments[0]))
        return refuse_value(call->maker, call->function,
                            "up to 32 numbers of semitones, as in (0, 3, 7)", call->arguments[0],
                            argument_span(call, 0), NULL);
    return build_node(call);
}

static Value build_transpose(const Checked *call) {
    Value by = read_as_intervals(call->maker, call->arguments[0]);
    require_numbers(call->maker, call->function, by, argument_span(call, 0));
    return NODE(call->maker, TRANSPOSE, call->subject, by);
}

// clang-format off
static const Function functions[] = {
    {{"scale"}, "name", "p", build_scale,
     "Turns degrees, bare or in `n` or `note`, into the notes of a scale.",
     "n(\"0 2 4 7\").scale('d:minor')", .node = NODE_SCALE},
    {{"toScale"}, "semitones", "v", build_to_scale,
     "As scale, with a tuple of your own that repeats at the octave.",
     "n(\"0 1 2 3\").toScale((0, 3, 7))", .node = NODE_SCALE},
    {{"inScale"}, "name", "p", build_scale,
     "Moves each note to the nearest one of a scale.",
     "note(\"0 .. 7\").inScale('c:minPent')", .node = NODE_IN_SCALE},
    {{"transpose", "trans"}, "semitones", "p", build_transpose,
     "Moves notes up or down, by semitones or by intervals such as 3M and 5P.",
     "note(\"c e g\").transpose(\"<0 5>\")", .subject = SUBJECT_PATTERN},
    {{"scaleTranspose", "scaleTrans", "strans"}, "steps", "n", build_node,
     "Moves notes along the scale that `scale` or `inScale` gave them.",
     "n(\"0 2 4\").scale('c:major').scaleTranspose(\"<0 1>\")", .node = NODE_SCALE_TRANSPOSE},
};
// clang-format on

TOPIC(notes, "Notes", functions);
