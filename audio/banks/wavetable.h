// An oscillator's waves, made again for each half octave with only the harmonics that fit there.
#pragma once
#include "audio/banks/sample.h"
#include "audio/kernels/kernels.h"
#include "engine/base/failure.h"
#include "samples/kit.h"

// A bank whose name starts with wt_ holds wavetables. A file is cycles of WAVETABLE_CYCLE_FRAMES,
// as other synthesisers write them; one too short for two of those is a single cycle.
enum { WAVETABLE_CYCLE_FRAMES = 2048, WAVETABLE_CYCLES_MAX = 256 };

bool names_wavetables(const char *bank);

struct Wavetable {
    Waveform waveform;
    float level; // of a built-in wave, in RMS
    Cycles zones[KIT_ZONES];
};

// Free these with free(). The second frees `file`, and is NULL if that cannot be a wavetable.
Sample *wavetable_from_kit(const KitSound *sound);
Sample *wavetable_from_file(Sample *file, Failure *failure);
