// Measures stereo sound by EBU R 128, with libebur128, which is opened when first needed.
#pragma once
#include "engine/base/failure.h"

#include <stddef.h>

typedef struct {
    double lufs;      // integrated; −∞ for silence, and for less than 0.4 s of sound
    double true_peak; // in dBTP
    double limited;   // the most decibels that mastering took off a peak
} Loudness;

typedef struct LoudnessMeter LoudnessMeter;

// NULL if the library is missing.
LoudnessMeter *loudness_meter_new(int64_t rate, Failure *failure);
// The frames are interleaved.
void loudness_meter_add(LoudnessMeter *meter, const float *frames, size_t count);
// Frees the meter.
Loudness loudness_meter_finish(LoudnessMeter *meter);
