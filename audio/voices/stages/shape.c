// Soft clipping.
#include "audio/voices/unit.h"

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_SHAPE);
}

static float amount_of(const Tone *tone) {
    return 2 * tone->of[TONE_SHAPE] / (1 - tone->of[TONE_SHAPE]);
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings, (void)state;
    Ramp amount = ramp_between(amount_of(block->tone), amount_of(block->next_tone));
    EACH_ROW(row, block) block->kernels->shape(&block->rows[row], amount);
    return UNIT_DONE;
}

const UnitType shape_unit = {0, 0, prepare, run};
