// The curve of `shape`, driven far harder. It is applied at twice the rate, to alias less, which
// makes the sound a third of a millisecond late.
#include "audio/voices/unit.h"

// The ends of the last block: as it came, and once shaped, on its frames and between them.
typedef struct {
    float plain[FIR_TAPS], on[FIR_TAPS], between[FIR_TAPS];
} DistortSide;

// A half-band filter, as what lies half way between frames: a sinc under a Kaiser window.
static const float HALF_WAY[FIR_TAPS] = {
    -0.001099F, 0.004345F,  -0.011564F, 0.025367F,  -0.049956F, 0.094475F,  -0.190919F, 0.629352F,
    0.629352F,  -0.190919F, 0.094475F,  -0.049956F, 0.025367F,  -0.011564F, 0.004345F,  -0.001099F};

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_DISTORT) || order_asks_for(order, CONTROL_DISTORTVOL);
}

// Puts the last block's end before the row, and keeps this one's.
static void join(float joined[FIR_TAPS + BLOCK_FRAMES], float end[FIR_TAPS], const Row *row) {
    memcpy(joined, end, FIR_TAPS * sizeof(float));
    memcpy(joined + FIR_TAPS, row->at, BLOCK_FRAMES * sizeof(float));
    memcpy(end, joined + BLOCK_FRAMES, FIR_TAPS * sizeof(float));
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings;
    const Kernels *kernels = block->kernels;
    const float *now = block->tone->of, *next = block->next_tone->of;
    Ramp amount = ramp_between(expm1f(now[TONE_DISTORT]), expm1f(next[TONE_DISTORT]));
    EACH_ROW(row, block) {
        DistortSide *side = (DistortSide *)state + row;
        Row *sound = &block->rows[row], on, between;
        float joined[FIR_TAPS + BLOCK_FRAMES];
        join(joined, side->plain, sound);
        kernels->convolve(between.at, joined, HALF_WAY);
        memcpy(on.at, joined + FIR_TAPS / 2, BLOCK_FRAMES * sizeof(float));
        kernels->shape(&on, amount);
        kernels->shape(&between, amount);
        join(joined, side->between, &between);
        kernels->convolve(sound->at, joined, HALF_WAY);
        join(joined, side->on, &on);
        memcpy(on.at, joined + FIR_TAPS / 2 - 1, BLOCK_FRAMES * sizeof(float));
        kernels->add(sound, &on);
        kernels->scale(sound, sound,
                       ramp_between(now[TONE_DISTORTVOL] / 2, next[TONE_DISTORTVOL] / 2));
    }
    return UNIT_DONE;
}

const UnitType distort_unit = {0, 2 * sizeof(DistortSide), prepare, run};
