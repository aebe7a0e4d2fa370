// One knob for two filters: a low-pass closes below the middle, and a high-pass above it. Both run
// all the time, so that the knob can pass the middle without a click.
#include "audio/voices/filter.h"

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_DJF);
}

static FilterDesign design(const NoteBlock *block, const Tone *tone, size_t high) {
    // Each filter comes in over this much of the knob's travel.
    const double fade = 0.02;
    double knob = tone->of[TONE_DJF], turned = fmax(0, high ? knob - 0.5 : 0.5 - knob);
    double hertz = pow(22 * (high ? turned : 0.5 - turned), 4), wet = fmin(turned / fade, 1);
    return filter_design(high ? (FilterResponse){hertz, 1, 1, -wet, -wet}
                              : (FilterResponse){hertz, 1, 1 - wet, 0, wet},
                         block->batch->rate);
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings;
    filter_queue(block, (FilterPair *)state + block->pass, block->rows, design, block->pass);
    return block->pass == 0 ? UNIT_AGAIN : UNIT_QUEUED;
}

const UnitType dj_filter_unit = {0, 2 * sizeof(FilterPair), prepare, run};
