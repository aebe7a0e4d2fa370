// A feed-forward compressor that follows the peaks of the louder side, of the sound itself or of
// the side chain. It only ever turns down: the fader makes the level up.
#include "audio/desk/bus_effect.h"

#include <math.h>

enum { THRESHOLD, RATIO, KNEE, ATTACK, RELEASE, SIDE_CHAIN, COMPRESSOR_CONTROLS };

#define DECIBELS_PER_NEPER 8.685889638F

// In decibels. The release comes first and the attack smooths it, so that a steady tone settles on
// the curve whatever the two times are.
typedef struct {
    float held, reduction;
} CompressorState;

// Over the knee, which starts at the threshold, the slope bends from 1 to 1/ratio.
static float reduction_for(float over, float ratio, float knee) {
    return (1 - 1 / ratio) * (over < knee ? over * over / (2 * knee) : over - knee / 2);
}

static float share_per_frame(float seconds, double rate) {
    return (float)-expm1(-1 / fmax(seconds * rate, 1));
}

static void work_out_gains(CompressorState *state, const EffectBlock *block, const Row *heard) {
    float attack = share_per_frame(block->newest[ATTACK], block->rate);
    float release = share_per_frame(block->newest[RELEASE], block->rate);
    float least = fminf(block->oldest[THRESHOLD], block->older[THRESHOLD]);
    float quiet = expf(fminf(least, block->newest[THRESHOLD]) / DECIBELS_PER_NEPER);
    float held = state->held, reduction = state->reduction;
    for (size_t n = 0; n < BLOCK_FRAMES; n++) {
        float left = fabsf(heard[0].at[n]), right = fabsf(heard[1].at[n]);
        float peak = left > right ? left : right, wanted = 0;
        float over = peak > quiet && peak < INFINITY
                         ? DECIBELS_PER_NEPER * logf(peak) - effect_control(block, THRESHOLD, n)
                         : 0;
        if (over > 0)
            wanted = reduction_for(over, effect_control(block, RATIO, n),
                                   effect_control(block, KNEE, n));
        held = wanted > held ? wanted : held + release * (wanted - held);
        reduction += attack * (held - reduction);
        block->gains->at[n] = reduction > 1e-5F ? expf(-reduction / DECIBELS_PER_NEPER) : 1;
    }
    *state = (CompressorState){held, reduction};
}

static void process(void *state, const EffectBlock *block, Row sides[2]) {
    if (block->leads)
        work_out_gains(state, block, block->key ? block->key : sides);
    for (size_t side = 0; side < 2; side++)
        for (size_t n = 0; n < BLOCK_FRAMES; n++)
            sides[side].at[n] *= block->gains->at[n];
}

const BusEffect compressor_effect = {{CONTROL_COMPRESSOR, CONTROL_COMPRESSORRATIO,
                                      CONTROL_COMPRESSORKNEE, CONTROL_COMPRESSORATTACK,
                                      CONTROL_COMPRESSORRELEASE, CONTROL_SIDECHAIN},
                                     COMPRESSOR_CONTROLS,
                                     sizeof(CompressorState),
                                     .has_gains = true,
                                     .process = process};
