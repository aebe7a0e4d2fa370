// The level, and the balance between the sides.
#include "audio/desk/bus_effect.h"

#include <math.h>

enum { LEVEL, PAN, FADER_CONTROLS };

// The nearer side stays as it is, and the other goes down.
static float side_gain(const float *controls, size_t side) {
    float pan = fabsf(remainderf(controls[PAN], 2));
    return controls[LEVEL] * fminf(2 * (side == 0 ? 1 - pan : pan), 1);
}

static void process(void *state, const EffectBlock *block, Row sides[2]) {
    (void)state;
    for (size_t side = 0; side < 2; side++) {
        float oldest = side_gain(block->oldest, side), older = side_gain(block->older, side);
        float newest = side_gain(block->newest, side);
        for (int n = 0; n < BLOCK_FRAMES; n++)
            sides[side].at[n] *= effect_glide(oldest, older, newest, (size_t)n);
    }
}

const BusEffect fader_effect = {{CONTROL_FADER, CONTROL_PAN}, FADER_CONTROLS, .process = process};
