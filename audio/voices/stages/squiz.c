// Cuts the sound where it rises through zero, and plays each piece faster, with silence after it,
// while the next comes in.
#include "audio/voices/unit.h"

// Only the frames that will be played are kept: at twice the speed, enough for a note of 47 Hz.
enum { SQUIZ_FRAMES = 512 };
#define SQUIZ_FULL_SCALE 8192.0F
#define PIECE_SECONDS_MAX 0.1

typedef struct {
    int16_t frames[SQUIZ_FRAMES];
    uint32_t age;             // of the piece that is coming in
    uint32_t kept, last_kept; // frames of it, and of the one before
    float next_kept, last;
} SquizSide;

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)settings, (void)note;
    return order_asks_for(order, CONTROL_SQUIZ);
}

// The new piece is written over the old one, but never ahead of where that is being read.
static float squiz_frame(SquizSide *side, float in, float speed, uint32_t longest) {
    if ((side->last <= 0 && in > 0) || side->age >= longest) {
        side->last_kept = side->kept;
        side->age = side->kept = 0;
        side->next_kept = 0;
    }
    float out = side->age < side->last_kept ? (float)side->frames[side->age] / SQUIZ_FULL_SCALE : 0;
    if ((float)side->age++ >= side->next_kept && side->kept < SQUIZ_FRAMES) {
        side->frames[side->kept++] =
            (int16_t)MAX_OF(-INT16_MAX, MIN_OF(in * SQUIZ_FULL_SCALE, INT16_MAX));
        side->next_kept += speed;
    }
    side->last = in;
    return out;
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    (void)settings;
    uint32_t longest = (uint32_t)(PIECE_SECONDS_MAX * block->batch->rate);
    EACH_ROW(row, block) {
        float *at = block->rows[row].at;
        for (size_t n = block->first; n < BLOCK_FRAMES; n++)
            at[n] =
                squiz_frame((SquizSide *)state + row, at[n], block->tone->of[TONE_SQUIZ], longest);
    }
    return UNIT_DONE;
}

const UnitType squiz_unit = {0, 2 * sizeof(SquizSide), prepare, run};
