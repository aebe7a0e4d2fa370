// An effect on a sum of notes: a voice's, an orbit's or the master's. To add one, write its file,
// and give it a row in effect_table.h. It is on while any of its controls is set.
//
// Each is linear in the sound that it is given, so that stems add up to the mix. One whose action
// depends on the level, such as a compressor, works it out as gains while it `leads`. The same
// effect on a part of that sound, such as a stem or a send, is then handed those gains.
#pragma once
#include "audio/kernels/kernels.h"
#include "engine/pattern/controls.h"

enum {
#define EFFECT(name) EFFECT_NUMBER_##name,
#include "audio/desk/effect_table.h"
#undef EFFECT
    BUS_EFFECTS
};
enum { EFFECT_CONTROLS_MAX = 7 };

typedef struct {
    float at[4 * BLOCK_FRAMES];
} EffectGains;

typedef struct {
    // Its controls, in its own order and within their ranges, as they were set for this block and
    // for the two before. effect_glide joins them up.
    const float *oldest, *older, *newest;
    double rate;
    int64_t frame;
    const Row *key; // both sides of the side chain, or NULL
    EffectGains *gains;
    bool leads;
} EffectBlock;

typedef struct {
    ControlId controls[EFFECT_CONTROLS_MAX];
    size_t control_count;
    // Its state starts as zeros: so many bytes, and then a history of so many seconds of frames.
    size_t state_size;
    double history_seconds;
    bool has_gains;
    void (*process)(void *state, const EffectBlock *block, Row sides[2]);
} BusEffect;

#define EFFECT(name) extern const BusEffect name##_effect;
#include "audio/desk/effect_table.h"
#undef EFFECT
extern const BusEffect *const bus_effects[BUS_EFFECTS];

// The frames of history that an effect has: a power of two, or 0.
size_t effect_history_frames(const BusEffect *effect, double rate);

// A quadratic B-spline at frame `n`. It has no corners, which would tick, so long as whatever is
// worked out from the controls is worked out first and glides after.
static inline float effect_glide(float oldest, float older, float newest, size_t n) {
    float done = (float)(int)n / BLOCK_FRAMES, before = older - oldest, after = newest - older;
    return older - before / 2 + done * (before + done * (after - before) / 2);
}

// A control at frame `n` of the block.
static inline float effect_control(const EffectBlock *block, size_t control, size_t n) {
    return effect_glide(block->oldest[control], block->older[control], block->newest[control], n);
}

// What all the effects on one bus are set to. All zeros is none.
typedef struct {
    unsigned on; // a bit for each effect
    float of[BUS_EFFECTS][EFFECT_CONTROLS_MAX];
} BusSettings;

// Takes those of the controls that belong to an effect.
void bus_settings_from(BusSettings *settings, const ControlSet *controls);
bool bus_settings_equal(const BusSettings *a, const BusSettings *b);
