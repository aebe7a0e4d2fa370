// A sound under construction, and the layers from which the kit's sounds are built up.
#pragma once
#include "engine/base/memory.h"

#define WAVE_RATE 48000.0

typedef struct {
    float *frames; // interleaved
    size_t count, channels;
    double rate;
    bool loops;
    bool timed; // its length is musical, so it keeps its level to the end
} Wave;

// Mono silence at WAVE_RATE.
Wave wave_new(double seconds);
Wave wave_loop_new(size_t count, size_t channels, double rate);

// Throughout the kit a `decay` is the seconds taken to fall by 60 dB.

// A ringing sine that starts at `phase` radians.
void wave_add_partial(Wave *wave, double hertz, double level, double decay, double phase);

typedef struct {
    double level;     // 0 for none
    double low, high; // the edges of its band, in hertz
    double decay, attack, start;
} NoiseBurst;

void wave_add_noise(Wave *wave, NoiseBurst burst, uint64_t *seed);

void wave_high_pass(Wave *wave, double hertz, double q);
void wave_low_pass(Wave *wave, double hertz, double q);
// Rounds off the peaks: a `drive` of 1 is gentle and 4 is fierce.
void wave_saturate(Wave *wave, double drive);
void wave_fade_in(Wave *wave, double seconds);

// Brings its loudest moment to `decibels` of RMS, or as near as full scale allows. Unless it loops,
// it starts and ends on nothing; unless it is timed too, it loses its DC and fades away.
void wave_finish(Wave *wave, double decibels);

// Evenly spread from −1 to 1.
static inline float wave_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) / (1 << 23) - 1;
}
