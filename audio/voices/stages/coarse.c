// Holds each value for so many frames.
#include "audio/voices/unit.h"

typedef struct {
    uint64_t phase; // a new value is taken each time that it overflows
    float held[2];
} CoarseState;

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_COARSE);
}

// Goes from one new value to the next. A run is `shortest` frames long, or one more.
static void hold_row(Row *row, float *held, uint64_t phase, uint64_t step, size_t first) {
    enum { CHUNK = 8 };
    size_t n = first;
    for (; n < BLOCK_FRAMES && phase >= step; n++, phase += step)
        row->at[n] = *held;
    const Row in = *row;
    size_t shortest = (size_t)(UINT64_MAX / step);
    float value = *held;
    while (n < BLOCK_FRAMES) {
        phase += shortest * step;
        size_t end = n + shortest + (phase >= step);
        phase += phase >= step ? step : 0;
        value = in.at[n];
        // It runs on into the next run, or the row's scratch, so that it can be all vectors.
        for (float *at = row->at + n; at < row->at + MIN_OF(end, BLOCK_FRAMES); at += CHUNK)
            for (size_t lane = 0; lane < CHUNK; lane++)
                at[lane] = value;
        n = end;
    }
    *held = value;
}

static UnitResult run(NoteBlock *block, const void *settings, void *kept) {
    (void)settings;
    CoarseState *state = kept;
    double every = fmin(block->tone->of[TONE_COARSE], block->batch->rate);
    if (every <= 1)
        return UNIT_DONE;
    uint64_t step = (uint64_t)(0x1p64 / every * (1 + 0x1p-50));
    EACH_ROW(row, block)
    hold_row(&block->rows[row], &state->held[row], state->phase, step, block->first);
    state->phase += step * (BLOCK_FRAMES - block->first);
    return UNIT_DONE;
}

const UnitType coarse_unit = {0, sizeof(CoarseState), prepare, run};
