// A low shelf, a bell and a high shelf. A shelf has half its decibels at its frequency.
#include "audio/desk/bus_filter.h"

#include <math.h>

enum { LOW, MID, HIGH, BANDS, MID_Q = 2 * BANDS, EQUALISER_CONTROLS };

static BusFilterShape band_shape(size_t band, const float *controls, double rate) {
    float root = powf(10, controls[band] / 40), gain = root * root;
    float pitch = bus_filter_pitch(controls[BANDS + band], rate), damping = (float)M_SQRT2;
    if (band == LOW)
        return (BusFilterShape){pitch / sqrtf(root), damping, 1, damping * (root - 1), gain - 1};
    if (band == HIGH)
        return (BusFilterShape){pitch * sqrtf(root), damping, gain, damping * (root - gain),
                                1 - gain};
    damping = 1 / (controls[MID_Q] * root);
    return (BusFilterShape){pitch, damping, 1, damping * (gain - 1), 0};
}

static void process(void *state, const EffectBlock *block, Row sides[2]) {
    for (size_t band = 0; band < BANDS; band++)
        bus_filter_run(state, band, block, sides, band_shape);
}

const BusEffect equaliser_effect = {{CONTROL_EQLOW, CONTROL_EQMID, CONTROL_EQHIGH, CONTROL_EQLOWF,
                                     CONTROL_EQMIDF, CONTROL_EQHIGHF, CONTROL_EQMIDQ},
                                    EQUALISER_CONTROLS,
                                    BANDS * sizeof(BusFilter),
                                    .process = process};
