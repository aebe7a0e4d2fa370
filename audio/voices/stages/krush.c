// A lopsided fuzz through a low-pass filter, which takes the dry sound's place by `krush(0.5)`.
#include "audio/voices/filter.h"

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_KRUSH);
}

static FilterDesign design(const NoteBlock *block, const Tone *tone, size_t which) {
    (void)which;
    double hertz =
        tone->of[TONE_KCUTOFF] > 0 ? tone->of[TONE_KCUTOFF] : control_table[CONTROL_KCUTOFF].usual;
    return filter_design((FilterResponse){hertz, 1, 0, 0, 1}, block->batch->rate);
}

static void fuzz(Row *restrict out, const Row *restrict in, Ramp amount) {
    for (int n = 0; n < BLOCK_FRAMES; n++) {
        float x = in->at[n], k = amount.start + amount.slope * (float)n;
        out->at[n] = x * (x + k) / (x * x + fabsf(x) * (k - 1) + 1);
    }
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings;
    Row *wet = block->spare;
    if (block->pass == 0) {
        EACH_ROW(row, block) fuzz(&wet[row], &block->rows[row], block_ramp(block, TONE_KRUSH));
        filter_queue(block, state, wet, design, 0);
        return UNIT_AGAIN;
    }
    float now = (float)M_PI * fminf(block->tone->of[TONE_KRUSH], 0.5F);
    float next = (float)M_PI * fminf(block->next_tone->of[TONE_KRUSH], 0.5F);
    EACH_ROW(row, block) {
        block->kernels->scale(&block->rows[row], &block->rows[row],
                              ramp_between(cosf(now), cosf(next)));
        block->kernels->scale(&wet[row], &wet[row], ramp_between(sinf(now), sinf(next)));
        block->kernels->add(&block->rows[row], &wet[row]);
    }
    return UNIT_DONE;
}

const UnitType krush_unit = {0, sizeof(FilterPair), prepare, run};
