// Seamless loops that are built from harmonics: one cycle, or several copies of it a little apart
// in pitch and spread from left to right.
#pragma once
#include "samples/wave.h"

enum { HARMONICS_MAX = 512 };

typedef struct {
    double cents, level, pan, phase;
} UnisonVoice;

typedef struct {
    double (*level)(size_t recipe, size_t harmonic, double fundamental);
    size_t recipe;
    const UnisonVoice *voices;
    size_t voice_count;
    // It has harmonics up to a quarter of its rate. A lower rate makes a longer loop, which the
    // slow beating of low notes needs.
    double least_rate;
} Unison;

Wave unison_loop(const Unison *unison, double hertz);

// One cycle of the sum of sines whose levels are `levels[1]` to `levels[harmonics]`. `count` is a
// power of two.
Wave make_cycle(const float *levels, size_t harmonics, size_t count, double hertz);
// At least 1, and at most HARMONICS_MAX.
size_t harmonics_below(double highest, double hertz);
// The gain of a two-pole low-pass.
double low_passed(double hertz, double corner);
