// Pans a note early, for the kinds of distortion that SuperDirt gives the panned sound. Otherwise
// pan waits for the mix, and a mono sound needs only one row.
#include "audio/voices/unit.h"

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings;
    note->panned = order_asks_for(order, CONTROL_SHAPE) ||
                   controls_have(order->controls, CONTROL_CRUSH) ||
                   order_asks_for(order, CONTROL_TRIODE) || order_asks_for(order, CONTROL_KRUSH);
    return note->panned;
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings, (void)state;
    Row *rows = block->rows;
    block->kernels->scale(&rows[1], &rows[block->row_count - 1], block_ramp(block, TONE_RIGHT));
    block->kernels->scale(rows, rows, block_ramp(block, TONE_LEFT));
    block->row_count = 2;
    return UNIT_DONE;
}

const UnitType pan_unit = {0, 0, prepare, run};
