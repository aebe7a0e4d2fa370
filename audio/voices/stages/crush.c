// Keeps only so many bits.
#include "audio/voices/unit.h"

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return controls_have(order->controls, CONTROL_CRUSH);
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings, (void)state;
    float step = exp2f(1 - block->tone->of[TONE_CRUSH]);
    EACH_ROW(row, block) block->kernels->crush(&block->rows[row], step);
    return UNIT_DONE;
}

const UnitType crush_unit = {0, 0, prepare, run};
