// Sweeps that lead into a drop, or away from one. They are meant to be stretched with `fit`.
#include "samples/kit.h"
#include "samples/recipes.h"

#include <math.h>

#define RISER_SECONDS 6.0
enum { RISER_NOISE, RISER_TONE, RISER_SWELL, RISER_FALL, STEP_FRAMES = 64, TONES = 3 };

typedef struct {
    float band, low, phases[TONES];
    uint64_t seed;
} RiserSide;

// `height` goes from 0 to 1 as the sweep does.
static void add_step(float *frames, RiserSide *state, size_t side, size_t recipe, double height) {
    bool swells = recipe == RISER_SWELL;
    double hertz = swells ? 3500 * pow(2.5, height) : 250 * pow(36, height);
    float pitch = (float)tan(M_PI * hertz / WAVE_RATE), damping = swells ? 1.6F : 0.5F;
    float keep = 1 / (1 + pitch * (pitch + damping));
    // A narrow band is made as strong as a wide one.
    float noise = (recipe == RISER_TONE ? 0.3F : 1) / sqrtf(pitch);
    float level = (float)pow(10, (swells ? 48 : 30) * (height - 1) / 20);
    float turn = (float)(MIDDLE_C_HERTZ / 2 * exp2(3 * height * sqrt(height)) / WAVE_RATE);
    for (size_t i = 0; i < STEP_FRAMES; i++) {
        float band = keep * (state->band + pitch * (wave_random(&state->seed) - state->low));
        state->band = 2 * band - state->band;
        state->low += 2 * pitch * band;
        float sound = noise * band;
        for (size_t tone = 0; recipe == RISER_TONE && tone < TONES; tone++) {
            float *phase = &state->phases[tone];
            *phase += turn * (float)(tone + 1) * (1 + 0.004F * (float)((tone + side) % 3));
            *phase -= *phase >= 1 ? 1 : 0;
            float x = 2 * *phase - 1; // a cubic with the saw's harmonics, each much weaker
            sound += 1.5F * x * (1 - x * x);
        }
        frames[2 * i + side] = level * sound;
    }
}

Wave make_riser(size_t recipe, double hertz) {
    (void)hertz;
    size_t count = (size_t)(RISER_SECONDS * WAVE_RATE) / STEP_FRAMES * STEP_FRAMES;
    Wave wave = {NEW(float, 2 * count), count, 2, WAVE_RATE, .timed = true};
    for (size_t side = 0; side < 2; side++) {
        RiserSide state = {.seed = 1100 + 2 * recipe + side};
        for (size_t frame = 0; frame < count; frame += STEP_FRAMES) {
            double done = (double)frame / (double)count;
            add_step(wave.frames + 2 * frame, &state, side, recipe,
                     recipe == RISER_FALL ? 1 - done : done);
        }
    }
    return wave;
}
