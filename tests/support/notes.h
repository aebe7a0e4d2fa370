// Samples and cues for testing the mixer without a piece.
#pragma once
#include "audio/mix/mixer.h"

enum { TEST_RATE = 48000 };

// Noise, in memory of just the size that a sample must have. Free it with test_sample_free.
Sample test_noise(uint32_t frames, uint32_t channels, double rate, bool endless);
Sample test_constant(uint32_t frames, float level);
void test_sample_free(Sample *sample);

// False if it would make no sound.
bool test_note(Cue *cue, const Sample *sample, int64_t frame, const ControlSet *controls);

// Notes that use every stage and effect, and glides and cuts, in the first `frames`. `crush` and
// `squiz` are left out unless asked for: they turn any rounding error into a whole step.
typedef struct {
    Sample samples[4];
    Sample *oscillators[5];
    VEC(Cue) cues;
} Medley;

const Sample *medley_sound(const Medley *medley, uint64_t *seed);
void medley_make(Medley *medley, uint64_t seed, int notes, int frames, bool crush);
void medley_free(Medley *medley);

MixerSettings test_mixer_settings(void);
