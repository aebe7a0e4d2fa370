// `hcutoff` and `cutoff`, with the meaning that they have on a note.
#include "audio/desk/bus_filter.h"

#include <math.h>

enum { HERTZ, RESONANCE, PASS_CONTROLS };
// A note's filter ends with the note, but this one would ring for minutes.
#define Q_MAX 32.0

static BusFilterShape shape(size_t high, const float *controls, double rate) {
    return (high ? bus_high_pass : bus_low_pass)(
        controls[HERTZ], fmin(pow(1000, controls[RESONANCE]), Q_MAX), 1, rate);
}

static void pass_low(void *filters, const EffectBlock *block, Row sides[2]) {
    bus_filter_run(filters, 0, block, sides, shape);
}

static void pass_high(void *filters, const EffectBlock *block, Row sides[2]) {
    bus_filter_run(filters, 1, block, sides, shape);
}

const BusEffect high_pass_effect = {{CONTROL_HCUTOFF, CONTROL_HRESONANCE},
                                    PASS_CONTROLS,
                                    2 * sizeof(BusFilter),
                                    .process = pass_high};
const BusEffect low_pass_effect = {
    {CONTROL_CUTOFF, CONTROL_RESONANCE}, PASS_CONTROLS, 2 * sizeof(BusFilter), .process = pass_low};
