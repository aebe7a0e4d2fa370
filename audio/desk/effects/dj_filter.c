// One knob: a low-pass that closes as it goes down from the middle, and a high-pass as it goes up.
// The pitch is the same curve as on a note.
#include "audio/desk/bus_filter.h"

#include <math.h>

// Each filter is blended in over this much of the knob, so that the middle changes nothing.
#define BLEND_WIDTH 0.02
#define DJ_Q 1.0

static BusFilterShape shape(size_t high, const float *controls, double rate) {
    double turned = fmax(high ? controls[0] - 0.5 : 0.5 - controls[0], 0);
    return (high ? bus_high_pass : bus_low_pass)(pow(22 * (high ? turned : 0.5 - turned), 4), DJ_Q,
                                                 fmin(turned / BLEND_WIDTH, 1), rate);
}

static void process(void *filters, const EffectBlock *block, Row sides[2]) {
    bus_filter_run(filters, 0, block, sides, shape);
    bus_filter_run(filters, 1, block, sides, shape);
}

const BusEffect dj_filter_effect = {{CONTROL_DJF}, 1, 2 * sizeof(BusFilter), .process = process};
