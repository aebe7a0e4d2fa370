// Soft clipping by x / sqrt(1 + (k·x)²), with k = e^drive − 1, scaled so that a level of a quarter
// stays as it was. Two things keep it from aliasing: it runs at twice the rate, and each value is
// the curve's mean between that frame and the last (antiderivative anti-aliasing). For this curve
// the mean is the two frames' midpoint times a gain, which is what lets a stem follow the mix.
#include "audio/desk/bus_effect.h"
#include "audio/effects/lanes.h"

#include <math.h>

enum { SECTIONS = 4 };
#define LEVEL_KEPT 0.25F

// A half-band filter as two chains of all-passes. The lanes are both chains of the left side, and
// then of the right.
typedef struct {
    Lanes last[SECTIONS + 1];
} HalfBand;

typedef struct {
    HalfBand up, down;
    float last[2], last_root[2];
} DriveState;

static inline Lanes half_band_next(HalfBand *filter, Lanes in) {
    static const float chains[SECTIONS][2] = {{0.035832788F, 0.134090142F},
                                              {0.272040143F, 0.424324871F},
                                              {0.572057197F, 0.706292142F},
                                              {0.827124762F, 0.941503094F}};
#pragma GCC unroll 4
    for (size_t i = 0; i < SECTIONS; i++) {
        Lanes share = {chains[i][0], chains[i][1], chains[i][0], chains[i][1]};
        Lanes out = filter->last[i] + share * (in - filter->last[i + 1]);
        filter->last[i] = in;
        in = out;
    }
    return filter->last[SECTIONS] = in;
}

static void process(void *context, const EffectBlock *block, Row sides[2]) {
    DriveState state = *(DriveState *)context;
    float oldest = expm1f(fmaxf(block->oldest[0], 0)), older = expm1f(fmaxf(block->older[0], 0));
    float newest = expm1f(fmaxf(block->newest[0], 0));
    for (size_t n = 0; n < BLOCK_FRAMES; n++) {
        float left = sides[0].at[n], right = sides[1].at[n];
        Lanes now = half_band_next(&state.up, (Lanes){left, left, right, right});
        Lanes before = {state.last[0], now[0], state.last[1], now[2]};
        state.last[0] = now[1];
        state.last[1] = now[3];
        float *gains = block->gains->at + LANES * n;
        if (block->leads) {
            float k = effect_glide(oldest, older, newest, n);
            Lanes roots = 1 + k * k * now * now;
#pragma GCC unroll 4
            for (size_t lane = 0; lane < LANES; lane++)
                roots[lane] = sqrtf(roots[lane]);
            Lanes earlier = {fmaxf(state.last_root[0], 1), roots[0], fmaxf(state.last_root[1], 1),
                             roots[2]};
            state.last_root[0] = roots[1];
            state.last_root[1] = roots[3];
            LANES_AT(gains) = sqrtf(1 + k * k * LEVEL_KEPT * LEVEL_KEPT) / (roots + earlier);
        }
        Lanes driven = (now + before) * LANES_AT(gains);
        Lanes out =
            half_band_next(&state.down, (Lanes){driven[1], driven[0], driven[3], driven[2]});
        sides[0].at[n] = (out[0] + out[1]) / 2;
        sides[1].at[n] = (out[2] + out[3]) / 2;
    }
    *(DriveState *)context = state;
}

const BusEffect drive_effect = {
    {CONTROL_DRIVE}, 1, sizeof(DriveState), .has_gains = true, .process = process};
