// Names of notes, scales and chords. Notes count semitones from c5, as SuperDirt's `note` does.
#pragma once
#include "engine/value/value.h"

// Reads a name such as `c`, `fs4` or `Bb3` from the start of `text`; returns its length, or 0.
size_t note_read(const char *text, int64_t *note);

// A chord may be stretched over more octaves than anyone can hear before it meets this.
enum { INTERVALS_MAX = 32 };

typedef struct {
    const char *name;
    uint8_t count;
    int16_t steps[INTERVALS_MAX];
} Intervals;

typedef struct {
    Intervals scale;
    int64_t root;
} Tonality;

// Reads `minor`, `c4:minor` or `C:minor:pentatonic`, as text or as a tuple of its fields; or a
// tuple of semitones. If there is no such scale, `nearest` (if not NULL) receives the nearest name
// or NULL.
bool tonality_read(Value name, Tonality *tonality, const char **nearest);
int64_t tonality_note(Tonality tonality, int64_t degree);

// Reads what follows the root in `c'maj7'i'5`: a chord's name, then inversions (`i`), an open
// voicing (`o`) or a number of notes.
bool chord_read(const char *text, size_t length, Intervals *chord, const char **nearest);
// Reads a symbol such as `Am7` or `F#`, whose root lies in the octave above c5.
bool chord_symbol_read(const char *text, Intervals *chord);
