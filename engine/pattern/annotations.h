// What an event remembers for a later function, beside its controls: `scale` leaves its name for
// `scaleTranspose`, and `anchor` a note for `voicing`. No output sees these.
#pragma once
#include "engine/value/value.h"

typedef enum {
    ANNOTATION_CHORD,
    ANNOTATION_ANCHOR,
    ANNOTATION_MODE,
    ANNOTATION_DICT,
    ANNOTATION_INVERSION,
    ANNOTATION_SCALE,
    ANNOTATION_ACCIDENTAL, // semitones, from the `#` of n("2#")
    // The rest are left by `chord`, whose first note speaks for all.
    ANNOTATION_FIRST_NOTE, // the note that it was given, or false on the others
    ANNOTATION_DEGREE,     // the `n` that chose it
} Annotation;

// In a list of controls their keys are told from the controls' by their kind.
static inline Value annotation_key(Annotation annotation) {
    return (Value){.num = annotation, .tag = -VALUE_BOOL};
}
static inline bool is_annotation_key(Value key) {
    return value_is(key, VALUE_BOOL);
}

static inline const char *annotation_name(Value key) {
    static const char *const names[] = {"chord", "anchor", "mode", "dict", "inversion"};
    return names[key.num];
}
