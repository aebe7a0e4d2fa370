// Names of notes, scales and chords. Notes count semitones from c5, as SuperDirt's `note` does.
#pragma once
#include "engine/value/value.h"

enum { OCTAVE = 12, HOME_OCTAVE = 5, MIDI_HOME = 60 };

// Reads a name such as `c`, `fs4` or `Bb3` from the start of `text`; returns its length, or 0.
size_t note_read(const char *text, int64_t *note);
// Reads just the letter.
size_t note_letter_read(const char *text, int64_t *note);
// Reads a degree of a scale with sharps or flats after it, such as `2#` or `-1bb`.
bool altered_degree_from(Value text, Value *degree, Value *semitones);
// Reads an interval such as `3M`, `5P` or `-7m`.
bool interval_read(const char *text, int64_t *semitones);

// A chord may be stretched over more octaves than anyone can hear before it meets this.
enum { INTERVALS_MAX = 32 };

// A scale on a root. Its steps are in cents, since Arabic scales have quarter tones.
enum { CENTS = 100 };
typedef struct {
    int64_t root;
    int32_t count;
    int32_t cents[INTERVALS_MAX];
} Tonality;

// Reads `minor`, `c4:minor` or `C:minor:pentatonic`, as text or as a tuple of its fields; or a
// tuple of semitones. If there is no such scale, `nearest` (if not NULL) receives the nearest name
// or NULL.
bool tonality_read(Value name, Tonality *tonality, const char **nearest);
Value tonality_note(const Tonality *tonality, int64_t degree);
// The degree whose note is nearest; of two as near, the higher if `rounds_up`.
int64_t tonality_degree(const Tonality *tonality, double note, bool rounds_up);

typedef struct {
    uint8_t count;
    int16_t steps[INTERVALS_MAX];
} Intervals;

// Looks up a name such as `maj7`.
bool chord_find(const char *name, Intervals *chord);
// Reads what follows the root in `c'maj7'i'5`: a chord's name, then any modifiers.
bool chord_read(const char *text, Intervals *chord, const char **nearest);
// Applies inversions (`i`, `i2`), an open voicing (`o`), a dropped note (`d2`) or a number of
// notes.
bool chord_modify(Intervals *chord, const char *modifiers);

// A chord as a lead sheet writes it. The root and the bass lie in the octave above c5.
typedef struct {
    int root, bass;  // they differ in a slash chord, such as C/E
    Intervals tones; // above the root
} ChordSymbol;

// Reads `Am7`, `C-7`, `G7alt`, `Cmaj7#11`, `F7(b13)` or `G/B` from the start of `text`, as far as
// it makes sense; returns that length, or 0.
size_t chord_symbol_read(const char *text, ChordSymbol *symbol);
// Whether the value is text that is one chord symbol from end to end.
bool chord_symbol_from(Value value, ChordSymbol *symbol);
// Its notes in root position, over the bass if that is another note.
Intervals chord_symbol_notes(const ChordSymbol *symbol);
