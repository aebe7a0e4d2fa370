// Two notches that sweep.
#include "audio/voices/filter.h"

enum { NOTCHES = 2 };

typedef struct {
    FilterPair notches[NOTCHES];
    double phase;
    float turns; // at the start of this block
} PhaserState;

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_PHASERDEPTH);
}

static FilterDesign design(size_t notch, double turns, double depth, double rate) {
    const double centres[NOTCHES] = {500, 2000}, octaves_each_way = 1.5;
    double hertz = centres[notch] * exp2(octaves_each_way * depth * sin(2 * M_PI * turns));
    // The notches are complete from half depth on; more than that only widens their travel.
    return filter_design((FilterResponse){hertz, 1, 1, -fmin(2 * depth, 1), 0}, rate);
}

static UnitResult run(NoteBlock *block, const void *settings, void *kept) {
    (void)settings;
    PhaserState *state = kept;
    size_t notch = block->pass;
    double rate = block->batch->rate;
    if (notch == 0)
        state->turns = lfo_advance(&state->phase, block->tone->of[TONE_PHASERRATE] / rate, block);
    FilterPair *pair = &state->notches[notch];
    if (block_is_first(block))
        pair->design = design(notch, state->turns, block->tone->of[TONE_PHASERDEPTH], rate);
    filter_aim(pair, design(notch, state->phase, block->next_tone->of[TONE_PHASERDEPTH], rate));
    filter_queue_as_aimed(block, pair, block->rows, true);
    return notch + 1 < NOTCHES ? UNIT_AGAIN : UNIT_QUEUED;
}

const UnitType phaser_unit = {0, sizeof(PhaserState), prepare, run};
