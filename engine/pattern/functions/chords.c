// Functions that make chords, lay them out and break them up.
#include "engine/pattern/functions/function.h"
#include "engine/pattern/harmony/voicing.h"
#include "engine/pattern/nodes/notes.h"

static bool is_chord(Value name) {
    return chord_symbol_from(name, &(ChordSymbol){0});
}

static bool is_order(Value name) {
    return word_index(arp_orders, name) >= 0;
}

static bool is_style(Value name) {
    return word_index(voicing_styles, name) >= 0;
}

// Its second field, if it has one, is an anchor.
static bool is_mode(Value name) {
    if (is_pair(name) && reads_as_number(name.object->items[1]))
        name = name.object->items[0];
    return word_index(voicing_modes, name) >= 0;
}

static void require_words(const Checked *call, bool (*accept)(Value), const char *const *words) {
    SourceSpan at = argument_span(call, 0);
    Value misfit = misfit_of(call->arguments[0], accept, &at);
    if (!value_is_black(misfit))
        choice_of(&(Checked){call->maker, call->function, BLACK, &misfit, &at, 1}, 0, words);
}

static void require_chords(const Checked *call, Value pattern, SourceSpan at) {
    Value misfit = misfit_of(pattern, is_chord, &at);
    if (!value_is_black(misfit))
        refuse_value(call->maker, call->function, "a chord such as Am7", misfit, at, NULL);
}

static Value annotated(Maker *maker, Value onto, Annotation annotation, Value value) {
    Value annotations = NODE(maker, CONTROL, value, annotation_key(annotation));
    return value_is_black(onto) ? annotations : combined(maker, onto, annotations, ARITHMETIC_SET);
}

static Value build_chord(const Checked *call) {
    Maker *maker = call->maker;
    require_chords(call, call->arguments[0], argument_span(call, 0));
    Value onto = call->subject;
    if (!value_is_black(onto) && !(node_traits(onto) & (TRAIT_CONTROLS | TRAIT_WORDS | TRAIT_NET)))
        onto =
            with_control(maker, BLACK, CONTROL_N, onto, ARITHMETIC_SET); // as in "0 1".chord("C")
    return NODE(maker, CHORD, annotated(maker, onto, ANNOTATION_CHORD, call->arguments[0]));
}

// The variant is the Annotation.
static Value build_annotation(const Checked *call) {
    enum { ANCHOR_MAX = 4 * OCTAVE };
    Annotation annotation = (Annotation)call->function->variant;
    Value value = call->arguments[0];
    if (annotation == ANNOTATION_MODE)
        require_words(call, is_mode, voicing_modes);
    else if (annotation == ANNOTATION_DICT)
        require_words(call, is_style, voicing_styles);
    else if (value_is_numeric(plain_of(value)) && value_double(plain_of(value)) >= ANCHOR_MAX)
        refuse_value(call->maker, call->function, "a note counted from middle C, such as 0 or 'g5'",
                     plain_of(value), argument_span(call, 0), NULL);
    else if (!(node_traits(value) & TRAIT_CONTROLS))
        require_numbers(call->maker, call->function, value, argument_span(call, 0));
    return annotated(call->maker, call->subject, annotation, value);
}

static Value build_voicing(const Checked *call) {
    require_chords(call, call->subject, NOWHERE);
    return NODE(call->maker, VOICING, call->subject);
}

static Value build_voicings(const Checked *call) {
    require_chords(call, call->subject, NOWHERE);
    require_words(call, is_style, voicing_styles);
    return NODE(call->maker, VOICING,
                annotated(call->maker, call->subject, ANNOTATION_DICT, call->arguments[0]));
}

static Value build_root_notes(const Checked *call) {
    require_chords(call, call->subject, NOWHERE);
    return build_node(call);
}

static Value build_arp(const Checked *call) {
    Value order = call->arguments[0];
    uint64_t traits = node_traits(order);
    if (!(traits & TRAIT_WORDS) && (traits & (TRAIT_NET | TRAIT_SIGNAL)) != TRAIT_NET) {
        require_numbers(call->maker, call->function, order, argument_span(call, 0));
        return NODE(call->maker, ARP_NUMBERS, rhythm_of(call, order, argument_span(call, 0)),
                    call->subject);
    }
    require_words(call, is_order, arp_orders);
    return build_node(call);
}

static Value build_arpeggiate(const Checked *call) {
    return NODE(call->maker, ARP, call->subject, store_string(call->maker->store, "up"));
}

static Value build_rolled(const Checked *call) {
    return NODE(call->maker, ROLL, call->subject, value_number((Rat){1, 4}));
}

// clang-format off
static const Function functions[] = {
    {{"chord"}, "symbols", "p", build_chord,
     "The notes of chords, written as on a lead sheet; after `n`, the notes that it numbers.",
     "n(\"0 1 2 3\").chord(\"<Am7 F C/E G7alt>\")", .subject = SUBJECT_CONTROL},
    {{"voicing"}, "", "", build_voicing,
     "Lays each chord out near an anchor, so that its voices move little.",
     "chord(\"<Dm7 G7 C^7>\").voicing()", .subject = SUBJECT_PATTERN},
    {{"voicings"}, "style", "p", build_voicings,
     "The same as dict(style).voicing().",
     "\"<Dm7 G7 C^7>\".voicings('rootless')", .subject = SUBJECT_PATTERN},
    {{"anchor"}, "note", "p", build_annotation,
     "The note that `voicing` stays near, or that `scale` counts from.",
     "chord(\"<C F>\").anchor('g5').voicing()",
     .subject = SUBJECT_CONTROL, .variant = ANNOTATION_ANCHOR},
    {{"mode"}, "word", "p", build_annotation,
     "Where `voicing` puts a chord against its anchor: below, duck, above or root.",
     "chord(\"<C F>\").mode('root').anchor('c4').voicing()",
     .subject = SUBJECT_CONTROL, .variant = ANNOTATION_MODE},
    {{"dict", "dictionary"}, "style", "p", build_annotation,
     "The style of `voicing`: close, open, spread, triads, shell, guidetones or rootless.",
     "chord(\"<Dm7 G7>\").dict('open').voicing()",
     .subject = SUBJECT_CONTROL, .variant = ANNOTATION_DICT},
    {{"inversion"}, "n", "n", build_annotation,
     "Makes `voicing` turn each chord so many more times upwards, or downwards.",
     "chord(\"C*4\").inversion(\"0 1 2 -1\").voicing()",
     .subject = SUBJECT_CONTROL, .variant = ANNOTATION_INVERSION},
    {{"rootNotes"}, "octave", "n", build_root_notes,
     "The root of each chord, in an octave; middle C's is 5.",
     "\"<Am F C/E G>\".rootNotes(3)", .node = NODE_ROOT_NOTES},
    {{"bassNotes"}, "octave", "n", build_root_notes,
     "As rootNotes, but a slash chord gives the note after its slash.",
     "\"<Am F C/E G>\".bassNotes(3)", .node = NODE_ROOT_NOTES, .variant = true},
    {{"arp"}, "order", "p", build_arp,
     "Plays each chord's notes in turn: by their numbers from 0, or up, down, updown and more.",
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

TOPIC(chords, "Chords", functions);
