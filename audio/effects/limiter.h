// A stereo look-ahead limiter. Sound that stays under the ceiling is only delayed, bit for bit;
// nothing over the ceiling comes out, and NaN and infinity become silence.
#pragma once
#include <stddef.h>

// Just under full scale, which leaves room for dither.
#define LIMITER_CEILING 0.98F

typedef struct Limiter Limiter;

Limiter *limiter_create(double rate);
void limiter_free(Limiter *limiter);
// The frames by which the output is late: 2 ms.
size_t limiter_latency(const Limiter *limiter);
// In place, on planar blocks of any size.
void limiter_process(Limiter *limiter, float *const channels[2], size_t frames);
