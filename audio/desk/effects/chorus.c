// Adds to each side two copies of itself, whose delays drift apart and back.
#include "audio/desk/bus_effect.h"

#include <math.h>

enum { COPIES = 2 };

// The rates share no small ratio, so the drift does not seem to repeat.
static const struct {
    double seconds, depth, hertz;
} TAPS[2][COPIES] = {{{0.011, 0.0022, 0.53}, {0.019, 0.0016, 0.83}},
                     {{0.013, -0.0022, 0.47}, {0.017, -0.0016, 0.91}}};

// By the frame's place in the piece, so that a stem's chorus drifts as the mix's does.
static float delay_at(size_t side, size_t copy, int64_t frame, double rate) {
    double turn = 2 * M_PI * TAPS[side][copy].hertz * (double)frame / rate;
    return (float)(rate * (TAPS[side][copy].seconds + TAPS[side][copy].depth * sin(turn)));
}

static void process(void *state, const EffectBlock *block, Row sides[2]) {
    size_t mask = effect_history_frames(&chorus_effect, block->rate) - 1;
    for (size_t side = 0; side < 2; side++) {
        float *line = (float *)state + side * (mask + 1), delays[COPIES], slopes[COPIES];
        for (size_t copy = 0; copy < COPIES; copy++) {
            delays[copy] = delay_at(side, copy, block->frame, block->rate);
            slopes[copy] =
                (delay_at(side, copy, block->frame + BLOCK_FRAMES, block->rate) - delays[copy]) /
                BLOCK_FRAMES;
        }
        for (size_t n = 0; n < BLOCK_FRAMES; n++) {
            size_t now = (size_t)block->frame + n;
            float dry = line[now & mask] = sides[side].at[n], wet = 0;
            for (size_t copy = 0; copy < COPIES; copy++) {
                float delay = delays[copy] + slopes[copy] * (float)(int)n;
                int whole = (int)delay;
                size_t at = now - (size_t)whole;
                wet += line[at & mask] +
                       (line[(at - 1) & mask] - line[at & mask]) * (delay - (float)whole);
            }
            // At 1 the copies have half of the power, and the sum has what the dry sound had.
            float amount = effect_control(block, 0, n);
            sides[side].at[n] =
                (dry + amount * (float)M_SQRT1_2 * wet) / sqrtf(1 + amount * amount);
        }
    }
}

const BusEffect chorus_effect = {{CONTROL_CHORUS}, 1, .history_seconds = 0.021, .process = process};
