// Functions about pitch.
#include "engine/pattern/nodes/notes.h"

#include "engine/pattern/functions/function.h"
#include "engine/pattern/harmony.h"

static bool is_scale(Value name) {
    return tonality_read(name, &(Tonality){0}, NULL);
}

static bool is_order(Value name) {
    return arp_order_find(name) >= 0;
}

static bool is_chord(Value name) {
    return chord_symbol_from(name, &(ChordSymbol){0});
}

// A value written among the names that is not one, and where; BLACK if all are.
static Value misfit_of(Value names, bool (*accept)(Value), SourceSpan *at) {
    const Object *misfit = node_is(names, NODE_PURE) && !accept(plain_of(names))
                               ? names.object
                               : node_find_misfit(names, accept);
    if (misfit && misfit->at.length > 0)
        *at = misfit->at;
    return misfit ? misfit->items[0] : BLACK;
}

static Value build_scale(const Checked *call) {
    Value names = call->arguments[0];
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

static Value build_arp(const Checked *call) {
    SourceSpan at = argument_span(call, 0);
    Value misfit = misfit_of(call->arguments[0], is_order, &at);
    if (value_is_black(misfit))
        return build_node(call);
    Checked wrong = {call->maker, call->function, BLACK, &misfit, &at, 1};
    choice_of(&wrong, 0, arp_orders);
    return call->subject;
}

static Value build_arpeggiate(const Checked *call) {
    return NODE(call->maker, ARP, call->subject, store_string(call->maker->store, "up"));
}

static Value build_rolled(const Checked *call) {
    return NODE(call->maker, ROLL, call->subject, value_number((Rat){1, 4}));
}

static Value build_chord(const Checked *call) {
    SourceSpan at = argument_span(call, 0);
    Value misfit = misfit_of(call->arguments[0], is_chord, &at);
    if (!value_is_black(misfit))
        return refuse_value(call->maker, call->function, "a chord such as Am7", misfit, at, NULL);
    return with_control(call->maker, BLACK, CONTROL_NOTE, build_node(call), ARITHMETIC_SET);
}

// clang-format off
static const Function functions[] = {
    {{"scale"}, "name", "p", build_scale,
     "Turns degrees, bare or in `n` or `note`, into the notes of a scale.",
     "n(\"0 2 4 7\").scale('d:minor')", .node = NODE_SCALE},
    {{"toScale"}, "semitones", "v", build_to_scale,
     "As scale, with a tuple of your own that repeats at the octave.",
     "n(\"0 1 2 3\").toScale((0, 3, 7))", .node = NODE_SCALE},
    {{"transpose", "trans"}, "semitones", "m", build_node,
     "Moves notes up, or down.",
     "note(\"c e g\").transpose(\"<0 5>\")", .node = NODE_TRANSPOSE},
    {{"chord"}, "symbols", "p", build_chord,
     "The notes of chords, written as on a lead sheet.",
     "chord(\"<Am7 F C G7>\")", .subject = SUBJECT_NONE, .node = NODE_CHORD},
    {{"arp"}, "order", "p", build_arp,
     "Plays each chord's notes in turn: up, down, updown, downup, converge and more.",
     "note(\"c'maj7\").arp(\"<up down>\")", .node = NODE_ARP},
    {{"arpeggiate"}, "", "", build_arpeggiate,
     "The same as arp('up').",
     "note(\"[0,4,7]\").arpeggiate()", .subject = SUBJECT_PATTERN},
    {{"rolled"}, "", "", build_rolled,
     "Strums each chord: the same as rolledBy(1/4).",
     "note(\"c'maj7\").rolled()", .subject = SUBJECT_PATTERN},
    {{"rolledBy"}, "share", "n", build_node,
     "Strums each chord over a share of its length; from the top if that is negative.",
     "note(\"c'maj7*2\").rolledBy(\"0.25 -0.25\")", .node = NODE_ROLL},
};
// clang-format on

TOPIC(notes, "Notes", functions);
