// Adds the sound times a sine, whose frequency slides by `ringdf` over the first second.
#include "audio/voices/unit.h"

static bool prepare(void *slide, Note *note, const NoteOrder *order) {
    (void)note;
    *(float *)slide = (float)control_value(order->controls, CONTROL_RINGDF);
    return order_asks_for(order, CONTROL_RING);
}

static UnitResult run(NoteBlock *block, const void *slide, void *phase) {
    const Kernels *kernels = block->kernels;
    double from = block->tone->of[TONE_RINGF],
           to = fmax(20, fmin(from + *(const float *)slide, 20000));
    double done = fmax(0, fmin((block->age + BLOCK_FRAMES / 2.0) / block->batch->rate, 1));
    Row sine;
    lfo_draw_row(&sine, phase, from * pow(to / from, done), 0, block);
    kernels->scale(&sine, &sine, block_ramp(block, TONE_RING));
    EACH_ROW(row, block)
    kernels->multiply_add(&block->rows[row], &block->rows[row], &sine, &block->rows[row]);
    return UNIT_DONE;
}

const UnitType ring_unit = {sizeof(float), sizeof(double), prepare, run};
