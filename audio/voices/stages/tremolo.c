// Dips the level by `tremolodepth`, starting from full.
#include "audio/voices/unit.h"

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_TREMOLODEPTH);
}

static UnitResult run(NoteBlock *block, const void *settings, void *phase) {
    (void)settings;
    const Kernels *kernels = block->kernels;
    Row dip;
    lfo_draw_row(&dip, phase, block->tone->of[TONE_TREMOLORATE], 0.25F, block);
    kernels->affine(&dip, &dip, (Ramp){-0.5F, 0.5F});
    kernels->scale(&dip, &dip, block_ramp(block, TONE_TREMOLODEPTH));
    EACH_ROW(row, block)
    kernels->multiply_add(&block->rows[row], &block->rows[row], &dip, &block->rows[row]);
    return UNIT_DONE;
}

const UnitType tremolo_unit = {0, sizeof(double), prepare, run};
