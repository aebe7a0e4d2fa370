// Signals that need no net: waves and knobs.
#include "engine/pattern/nodes/signals.h"

#include "engine/pattern/repeat/inference.h"

#include <math.h>

static Value wave_value(WaveShape wave, Moment moment) {
    const double turn = 6.283185307179586;
    if (wave == WAVE_SINE || wave == WAVE_COSINE) {
        double angle = turn * moment_fraction(moment);
        return value_real(0.5 + 0.5 * (wave == WAVE_SINE ? sin(angle) : cos(angle)));
    }
    Wide rest = moment.rest, left = moment.den - rest;
    if (wave == WAVE_SQUARE)
        return value_int(rest >= left);
    // Straight lines stay exact, so that `saw.range(0, 8).floor()` never falls just short.
    Wide height = wave == WAVE_SAW ? rest : wave == WAVE_ISAW ? left : 2 * MIN_OF(rest, left);
    if (wave == WAVE_ITRI)
        height = moment.den - height;
    return wide_fits(moment.den)
               ? value_number(rat_reduced((Rat){(int64_t)height, (int64_t)moment.den}))
               : value_real((double)height / (double)moment.den);
}

static void scan_wave(Scan *scan, NodeVisit visit) {
    WaveShape wave = (WaveShape)visit.items[0].num;
    Moment moment = frame_locate(visit.view->frame, visit.view->window.begin);
    if (moment.den == 0) {
        scan_overflow(scan, visit.node);
        return;
    }
    if (view_looks_back(visit.view)) {
        if (moment.rest == 0)
            moment.rest = moment.den;
        else if (wave == WAVE_SQUARE && moment.rest == moment.den - moment.rest)
            moment.rest = 0;
    }
    scan_emit_signal(scan, visit.view, wave_value(wave, moment), visit.node->at);
}
NODE_TYPE(WAVE, "wave", "c", period_one_cycle, .scan = scan_wave, .yields = YIELDS_OTHER,
          .traits = TRAIT_SIGNAL | TRAIT_SMOOTH);

static void scan_knob(Scan *scan, NodeVisit visit) {
    int64_t index = rat_floor(value_rat(visit.items[0]));
    const float *knobs = scan->query->knobs;
    if (index < 0 || index >= KNOB_COUNT)
        failure_set(&scan->budget->failure, visit.node->at, "`cc` needs a number from 0 to %d",
                    KNOB_COUNT - 1);
    else
        scan_emit_signal(scan, visit.view, value_real(knobs ? knobs[index] : 0), visit.node->at);
}
static Periodicity period_knob(Inference *inference, NodeVisit visit) {
    (void)visit;
    return inference->scan.query->knobs ? PERIODICITY_UNKNOWN : periodicity_looping(RAT_ZERO);
}
NODE_TYPE(KNOB, "cc", "n", period_knob, .scan = scan_knob, .yields = YIELDS_OTHER,
          .traits = TRAIT_SIGNAL | TRAIT_LIVE);

// It changes no value: its trait is what a control looks for.
static void scan_follow(Scan *scan, NodeVisit visit) {
    scan_pattern(scan, visit.items[0], visit.view);
}
NODE_TYPE(FOLLOW, "follow", "s", period_of_sources, .scan = scan_follow, .traits = TRAIT_FOLLOWED);
