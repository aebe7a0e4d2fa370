// What the stages with filters share. Each filter has the response of SuperDirt's biquad, but is a
// state-variable filter, which stays accurate in single precision at 20 Hz and stable while it is
// swept.
#pragma once
#include "audio/voices/unit.h"

// The output is dry·input + band·(a band-pass that peaks at 1) + low·(a low-pass).
typedef struct {
    double hertz, width; // the second is 1/Q
    double dry, band, low;
} FilterResponse;

typedef struct {
    float of[FILTER_COEFFICIENTS];
} FilterDesign;

FilterDesign filter_design(FilterResponse response, double rate);

// One filter for each of a note's rows.
typedef struct {
    FilterDesign design; // as it will be when this block ends
    StateVariableFilter sides[2];
} FilterPair;

// Sets the pair to sweep to a new design over the next block. Its state is kept.
void filter_aim(FilterPair *pair, FilterDesign design);

static inline void filter_queue_as_aimed(const NoteBlock *block, FilterPair *pair, Row *rows,
                                         bool sweeps) {
    NoteBatch *batch = block->batch;
    EACH_ROW(row, block) {
        FilterJob job = {&pair->sides[row], &rows[row]};
        if (sweeps)
            batch->swept[batch->swept_count++] = job;
        else
            batch->steady[batch->steady_count++] = job;
    }
}

// For a filter that changes only with the tone. `which` is passed on to `design`.
static inline void filter_queue(const NoteBlock *block, FilterPair *pair, Row *rows,
                                FilterDesign (*design)(const NoteBlock *, const Tone *, size_t),
                                size_t which) {
    const ActiveNote *active = block->active;
    if (block_is_first(block))
        pair->design = design(block, block->tone, which);
    if (active->gliding || active->settling || block_is_first(block))
        filter_aim(pair, active->gliding ? design(block, block->next_tone, which) : pair->design);
    filter_queue_as_aimed(block, pair, rows, active->gliding);
}

// In the order of control_words(CONTROL_FTYPE).
typedef enum { SLOPE_12, SLOPE_LADDER, SLOPE_24 } FilterSlope;
FilterSlope filter_slope(const ControlSet *controls);

typedef struct {
    ModEnvelope shape;
    float anchor;
    float lowest; // cutoff, in octaves as a FilterMotion has them
} FilterEnvelope;

FilterEnvelope filter_envelope_read(const NoteOrder *order, ControlId amount, ControlId attack);
// The cutoff through the block, as a FilterMotion has it.
void filter_envelope_draw(ControlCurve *octaves, const FilterEnvelope *envelope, TonePart hertz,
                          TonePart amount, const NoteBlock *block);
