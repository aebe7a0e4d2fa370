// The low-pass filter as four poles in a loop that saturates, like a transistor ladder.
#include "audio/voices/filter.h"

typedef struct {
    float poles[2][LADDER_POLES];
} LadderState;

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)note;
    if (!controls_have(order->controls, CONTROL_CUTOFF) ||
        filter_slope(order->controls) != SLOPE_LADDER)
        return false;
    *(FilterEnvelope *)settings = filter_envelope_read(order, CONTROL_LPENV, CONTROL_LPATTACK);
    return true;
}

// It rings about as the other kinds do at the same `resonance`. From 4, at 0.57, it sings by
// itself.
static float feedback_of(const Tone *tone) {
    const float octaves_in_a_thousand = 9.965784F;
    return 4.08F * (1 - exp2f(-octaves_in_a_thousand * tone->of[TONE_RESONANCE]));
}

static UnitResult run(NoteBlock *block, const void *settings, void *kept) {
    LadderState *state = kept;
    FilterMotion *motion = block->motion;
    filter_envelope_draw(&motion->octaves, settings, TONE_CUTOFF, TONE_LPENV, block);
    float now = feedback_of(block->tone),
          next = block->active->gliding ? feedback_of(block->next_tone) : now;
    motion->resonance = ramp_between(now, next);
    // Feedback thins the bass, and this makes up for half of that.
    motion->gain = ramp_between(1 + now / 2, 1 + next / 2);
    motion->ceiling = 2 * expf(-block->tone->of[TONE_DRIVE]);
    NoteBatch *batch = block->batch;
    EACH_ROW(row, block)
    batch->ladders[batch->ladder_count++] =
        (MovingFilterJob){state->poles[row], &block->rows[row], motion};
    return UNIT_QUEUED;
}

const UnitType ladder_unit = {sizeof(FilterEnvelope), sizeof(LadderState), prepare, run};
