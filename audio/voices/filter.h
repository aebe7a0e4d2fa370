// Designs the voices' filters. Each has the response of SuperDirt's biquad, but is a state-variable
// filter, which stays accurate in single precision at 20 Hz and stable while it is swept.
#pragma once
#include "audio/kernels/kernels.h"

typedef struct {
    float of[FILTER_COEFFICIENTS];
} FilterDesign;

FilterDesign design_low_pass(double hertz, double resonance, double rate);
FilterDesign design_high_pass(double hertz, double resonance, double rate);
FilterDesign design_band_pass(double hertz, double q, double rate);

enum { FORMANTS = 5, PHASER_NOTCHES = 2 };

// The index of "a", "e", "i", "o" or "u"; else −1.
int vowel_named(const char *name);
// A vowel is the sum of its formants, the first of which also carries the dry sound.
FilterDesign design_formant(int vowel, size_t formant, double resonance, double rate);

// One of the notches that the phaser has when its oscillator is at `phase`.
FilterDesign design_phaser(size_t notch, double phase, double depth, double rate);

// Sets the filter to one design, and to reach the other after a block's sweep. Its state is kept.
void filter_sweep(StateVariableFilter *filter, FilterDesign from, FilterDesign to);
