// How a note's pitch moves: its envelope, vibrato, glide and FM, and any signal that it follows.
// They all come down to one thing that every source can use: how far it has got at each frame.
#pragma once
#include "audio/voices/modulation.h"
#include "audio/voices/tone.h"

typedef struct {
    double semitones; // from middle C at the onset, without `speed`
    double step;      // cycles a frame at the onset, with it
    double speeding;  // `accelerate`: what is added to the rate each frame, for an oscillator
    float ratio_max;
    float base; // note_pitch() of the first tone
    float anchor;
    float glide; // frames
    ModEnvelope envelope, fm_envelope;
    bool moves; // false if it never can
    bool n_counts, has_vibrato, has_fm;
} PitchSettings;

// The pitch is `semitones` off until `age`, and then slides home.
typedef struct {
    double age;
    float semitones, frames;
} Slide;

typedef struct {
    double vibrato_phase, fm_phase;
} PitchState;

// At frame n a source has gone `ratio`·travel[n] frames of its unbent self into the block.
typedef struct {
    const Row *travel;
    double ratio;
    double lead, advance; // how far it has gone by the onset and by the block's end, FM aside
    float peak;           // the highest ratio, with FM and without `accelerate`
    bool steady;          // travel[n] is n
} PitchMotion;

void pitch_prepare(PitchSettings *pitch, const Tone *tone, const NoteOrder *order);
// The least that the rate may be multiplied by, as far as can be known at the onset.
double pitch_lowest_ratio(const PitchSettings *pitch, const Tone *tone, const NoteOrder *order);
// Call it once a block. The row that it may point to lasts until the next call for any note.
PitchMotion pitch_advance(const NoteBlock *block);

static inline float note_pitch(const PitchSettings *pitch, const Tone *tone) {
    return tone->of[TONE_PITCH] + (pitch->n_counts ? tone->of[TONE_N] : 0);
}
float slide_at(Slide slide, double age);
