// What the oscillators share: several copies of one wave, a little apart in pitch and spread from
// left to right.
#pragma once
#include "audio/banks/wavetable.h"
#include "audio/voices/unit.h"

enum { UNISON_MAX = 16 };

typedef struct {
    uint64_t seed; // of the copies' first phases
    uint8_t count;
    bool stereo;
} UnisonSettings;

typedef struct {
    double phases[UNISON_MAX];
    float ratios[UNISON_MAX];
    float detune; // that the ratios are for
} UnisonState;

typedef enum { UNISON_LEFT, UNISON_RIGHT, UNISON_MIDDLE } UnisonSide;

// Also readies the note's pitch for an oscillator, and silences a note that is too high for one.
void unison_prepare(UnisonSettings *unison, Note *note, const NoteOrder *order);
// Moves each copy on by a block, and gives what turns the motion's travel into its phase.
void unison_advance(Ramp phases[UNISON_MAX], const UnisonSettings *unison, UnisonState *state,
                    const PitchMotion *motion, const NoteBlock *block);
// Each side gets both flat and sharp copies.
UnisonSide unison_side(const UnisonSettings *unison, size_t copy);
// A copy's gain on its own side, and on the other.
void unison_gains(Ramp gains[2], const NoteBlock *block);

void edge_table_fill(EdgeTable *table);
