#include "audio/banks/soundfont.h"

#include "audio/banks/storage.h"

#include <math.h>

enum {
    MIDDLE_C_KEY = 60,
    DRUM_BANK = 128,
    // Neighbouring keys share a recording, which is transposed by a semitone at most.
    KEYS_SHARING = 3,
    // Lengths are in steps of 46 ms.
    STEP_FRAMES = 32 * FONT_BLOCK_FRAMES,
    // A note that has hardly faded over the last 2 of its first 4 seconds loops there.
    HELD_STEPS = 88,
    LOOP_STEPS = 44,
    SEAM_STEPS = 4,
    // Any other is followed for 12 seconds at most.
    STEPS_MAX = 256,
    RELEASE_STEPS_MAX = 44,
};
// Of a note's loudest step.
#define DIED_AWAY 1e-3F

bool soundfont_open(SoundFont *font, const FontPlayer *player, Failure *failure) {
    if (font->tried)
        return true;
    font->tried = true;
    font->player = player;
    if (file_is_worth_opening(font->path, failure))
        font->handle = player->open(font->path, &font->presets, failure);
    // A font can be a gigabyte. Its tables, which describe every sample in it, are at its end.
    font->hash = font->handle ? file_hash(font->path, 1 << 20) : 0;
    return font->handle != NULL;
}

void soundfont_close(SoundFont *font) {
    if (font->handle)
        font->player->close(font->handle);
    VEC_FREE(font->presets);
}

int soundfont_key(const FontPreset *preset, double note) {
    double sharing = preset->bank == DRUM_BANK ? 1 : KEYS_SHARING;
    return (int)fmin(fmax(MIDDLE_C_KEY + sharing * round(note / sharing), 0), FONT_KEYS - 1);
}

// Returns the step's level.
static float read_step(SoundFont *font, float *frames) {
    font->player->read(font->handle, frames, STEP_FRAMES);
    float energy = 0;
    for (size_t i = 0; i < 2 * (size_t)STEP_FRAMES; i++) {
        frames[i] = fabsf(frames[i]) < 64 ? frames[i] : 0;
        energy += frames[i] * frames[i];
    }
    return sqrtf(energy);
}

static float sum_of(const float *levels, size_t count) {
    return count == 0 ? 0 : levels[0] + sum_of(levels + 1, count - 1);
}

// Where the sound is most like its end, a loop's length or a little less before it.
static size_t best_loop_begin(const Wave *wave) {
    const size_t compared = STEP_FRAMES, first = wave->count - (size_t)LOOP_STEPS * STEP_FRAMES;
    const float *end = wave->frames + 2 * (wave->count - compared);
    size_t best = first;
    float least = INFINITY;
    for (size_t begin = first; begin < first + STEP_FRAMES; begin++) {
        const float *before = wave->frames + 2 * (begin - compared);
        float difference = 0;
        for (size_t i = 0; i < 2 * compared; i += 7)
            difference += (before[i] - end[i]) * (before[i] - end[i]);
        best = difference < least ? begin : best;
        least = fminf(least, difference);
    }
    return best;
}

// Blends the last frames into those that lead up to `loop_begin`, or into silence if that is 0.
static void blend_end(Wave *wave, size_t loop_begin) {
    size_t seam = MIN_OF((size_t)SEAM_STEPS * STEP_FRAMES, wave->count / 4);
    for (size_t i = 0; i < 2 * seam; i++) {
        float *last = wave->frames + 2 * (wave->count - seam) + i;
        float other = loop_begin > 0 ? wave->frames[2 * (loop_begin - seam) + i] : 0;
        *last += (other - *last) * (float)(i + 1) / (float)(2 * seam);
    }
}

static void fold_if_mono(Wave *wave) {
    for (size_t i = 0; i < wave->count; i++)
        if (fabsf(wave->frames[2 * i] - wave->frames[2 * i + 1]) > 1e-4F)
            return;
    for (size_t i = 0; i < wave->count; i++)
        wave->frames[i] = wave->frames[2 * i];
    wave->channels = 1;
}

// How long the note takes to fall by 26 dB once its key is let go.
static float release_seconds(SoundFont *font, const FontPreset *preset, int key) {
    float frames[2 * STEP_FRAMES], held = 0;
    font->player->press(font->handle, preset, key);
    for (size_t step = 0; step < 6; step++)
        held = read_step(font, frames);
    font->player->release(font->handle);
    int steps = 1;
    while (steps < RELEASE_STEPS_MAX && read_step(font, frames) > held / 20)
        steps++;
    return (float)(steps * STEP_FRAMES) / FONT_RATE;
}

Sample *soundfont_record(SoundFont *font, const FontPreset *preset, int key) {
    assert(font->handle && key >= 0 && key < FONT_KEYS);
    Wave wave = {NEW(float, 2 * (size_t)STEPS_MAX * STEP_FRAMES), .channels = 2,
                 .rate = FONT_RATE * exp2((MIDDLE_C_KEY - key) / 12.0)};
    font->player->press(font->handle, preset, key);
    float levels[STEPS_MAX], loudest = 0;
    size_t steps = 0, sounding = 1;
    bool loops = false;
    while (steps < MIN_OF(STEPS_MAX, sounding + LOOP_STEPS / 2) && !loops) {
        levels[steps] = read_step(font, wave.frames + 2 * steps * STEP_FRAMES);
        loudest = fmaxf(loudest, levels[steps]);
        if (levels[steps++] > DIED_AWAY * loudest)
            sounding = steps;
        const size_t half = LOOP_STEPS / 2;
        loops =
            sounding == HELD_STEPS && steps == sounding &&
            sum_of(levels + steps - half, half) > 0.85F * sum_of(levels + steps - 2 * half, half);
    }
    wave.count = MIN_OF(sounding + 1, steps) * STEP_FRAMES;
    size_t loop_begin = loops ? best_loop_begin(&wave) : 0;
    blend_end(&wave, loop_begin);
    fold_if_mono(&wave);
    bool rings_out = preset->bank == DRUM_BANK && !loops;
    return sample_from_wave(wave,
                            (Sample){.release = rings_out ? 0 : release_seconds(font, preset, key),
                                     .font = font->path,
                                     .hash = font->hash,
                                     .loop_begin = (uint32_t)loop_begin,
                                     .loop_end = loops ? (uint32_t)wave.count : 0});
}
