// The rules for scales and chords.
#include "strudel/translator.h"

Phrase as_degrees(Translator *t, Phrase phrase) {
    if (!(phrase.features & HAS_FRACTION) || phrase.field_count > 1)
        return phrase;
    phrase.features &= ~(unsigned)HAS_FRACTION;
    return followed_by(t, phrase, ".ceil()");
}

static Phrase subject_for_notes(Translator *t, const SongCall *call, Reading reading,
                                const char *sink) {
    return argument_read(t, call->subject,
                         (SongWant){reading, .sink = sink, .degrees = true, .pitched = true,
                                    .sounded = call->want.sounded});
}

static Phrase as_notes(Phrase phrase, Form of_bare_values) {
    if (phrase.form == FORM_BARE) {
        phrase.form = of_bare_values;
        phrase.names = 1;
    }
    phrase.features = (phrase.features & ~(unsigned)(HAS_N | HAS_LOOSE_VALUE)) | HAS_PITCH;
    phrase.bounded = false;
    return phrase;
}

// On notes, Strudel's `scale` is our `inScale`.
static Phrase scale(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = subject_for_notes(t, call, READ_NUMBER, "n");
    bool is_bare = subject.form == FORM_BARE;
    bool has_notes =
        is_bare ? subject.names != 0 : (subject.features & (HAS_N | HAS_PITCH)) == HAS_PITCH;
    if (is_bare)
        subject = has_notes ? followed_by(t, with_names(t, subject, 1), ".note()")
                            : as_degrees(t, subject);
    CallRule ours = *rule;
    ours.ours = has_notes ? "inScale" : "scale";
    return as_notes(plain_call(t, call, &ours, subject), FORM_NOTES);
}

static Phrase transpose(Translator *t, const SongCall *call, const CallRule *rule) {
    SongWant want = call->want;
    want.reading = READ_NUMBER;
    want.field_count = 0;
    Phrase subject = argument_read(t, call->subject, want);
    if (subject.form == FORM_CONTROLS &&
        (subject.features & (HAS_PITCH | HAS_LOOSE_VALUE)) != HAS_PITCH)
        return call_without_effect(t, call, subject,
                                   "there is no `note` yet for this to move, so it is out");
    subject.bounded = false;
    return followed_by(t, plain_call(t, call, rule, subject),
                       subject.features & HAS_DRUM
                           ? remark(t, "here `transpose` also moves drums that have no `note`")
                           : "");
}

// The rule's arguments say whether Strudel gives bare notes for bare symbols.
static Phrase from_chords(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = subject_for_notes(t, call, READ_WORD, "chord");
    Phrase notes =
        as_notes(plain_call(t, call, rule, subject), *rule->arguments ? FORM_NOTES : FORM_CONTROLS);
    if (*call->name != 'v')
        return notes;
    return followed_by(t, notes,
                       remark(t, "our voicings are our own, so chords may lie otherwise"));
}

// clang-format off
static const CallRule rules[] = {
    {"scale", "s", scale, NULL, 0},
    {"transpose trans scaleTranspose scaleTrans strans", "n", transpose, NULL, 0},
    {"voicing", "", from_chords, NULL, 0},
    {"voicings", "d", from_chords, NULL, 0},
    {"rootNotes", "o", from_chords, NULL, 0},
};
// clang-format on

const CallRules harmony_rules = {rules, COUNT_OF(rules)};
