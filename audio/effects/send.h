// What the send effects share: how they keep bad numbers out, and when they count as silent.
#pragma once
#include <math.h>
#include <stddef.h>

// −100 dB: below the last bit of a 16-bit file.
#define SEND_SILENCE 1e-5F
// 60 dB over full scale is not sound, and must not be left to circle in a feedback loop.
#define SEND_LEVEL_MAX 1e3F

static inline float send_cleaned(float level) {
    return fabsf(level) <= SEND_LEVEL_MAX ? level : 0;
}

// NaN gives `least`.
static inline double send_parameter(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

// The first frame from `frame` on that would wake a sleeping effect, or `frames`.
static inline size_t send_next_sound(const float *const send[2], size_t frame, size_t frames) {
    while (frame < frames && send[0][frame] == 0 && send[1][frame] == 0)
        frame++;
    return frame;
}
