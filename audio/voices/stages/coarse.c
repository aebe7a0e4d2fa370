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

static bool run(NoteBlock *block, const void *settings, void *kept) {
    (void)settings;
    CoarseState *state = kept;
    double every = fmin(block->tone->of[TONE_COARSE], block->batch->rate);
    if (every <= 1)
        return false;
    uint64_t step = (uint64_t)(0x1p64 / every * (1 + 0x1p-50)), start = state->phase;
    EACH_ROW(row, block) {
        float *at = block->rows[row].at;
        const float *source = &state->held[row];
        uint64_t phase = start;
        for (size_t n = block->first; n < BLOCK_FRAMES; n++, phase += step) {
            source = phase < step ? &at[n] : source;
            at[n] = *source;
        }
        state->held[row] = *source;
        state->phase = phase;
    }
    return false;
}

const UnitType coarse_unit = {0, sizeof(CoarseState), prepare, run};
