// Squashes the lower half of the wave, and takes out the offset that this leaves.
#include "audio/voices/unit.h"

typedef struct {
    float in, out;
} OffsetBlocker;

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_TRIODE);
}

// tanh(x) for x up to 0, by a Padé approximant.
static float squashed(float x) {
    x = MAX_OF(x, -3.6467F);
    float square = x * x;
    return x * (945 + square * (105 + square)) / (945 + square * (420 + 15 * square));
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings;
    Ramp amount = block_ramp(block, TONE_TRIODE);
    EACH_ROW(row, block) {
        float *at = block->rows[row].at;
        OffsetBlocker blocker = ((OffsetBlocker *)state)[row];
        for (int n = 0; n < BLOCK_FRAMES; n++) {
            float drive = 10 * fabsf(amount.start + amount.slope * (float)n) + 1e-3F;
            float below = MIN_OF(at[n], 0), bent = at[n] - below + squashed(below * drive) / drive;
            blocker = (OffsetBlocker){bent, bent - blocker.in + 0.995F * blocker.out};
            at[n] = blocker.out;
        }
        ((OffsetBlocker *)state)[row] = blocker;
    }
    return UNIT_DONE;
}

const UnitType triode_unit = {0, 2 * sizeof(OffsetBlocker), prepare, run};
