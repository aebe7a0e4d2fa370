// Sounds that last as long as they are held: pads and noise, all seamless loops.
#include "samples/recipes.h"
#include "samples/unison.h"

#include <math.h>

enum { NOISE_FRAMES = 1 << 17 };

static double formant(double hertz, double centre, double width) {
    return 1 / (1 + pow((hertz - centre) / width, 2));
}

static double pad_level(size_t pad, size_t harmonic, double fundamental) {
    double k = (double)harmonic, hertz = k * fundamental;
    switch (pad) {
    case PAD_STRINGS:
        return low_passed(hertz, fmax(3200, 2 * fundamental)) / k;
    case PAD_CHOIR:
        return (0.5 / (k * k) + formant(hertz, 650, 160) + 0.6 * formant(hertz, 1080, 160) +
                0.2 * formant(hertz, 2750, 250)) /
               sqrt(k);
    case PAD_GLASS:
        return ((harmonic & (harmonic - 1)) == 0 ? 1 : 0.12 / k) * pow(k, -0.9);
    default:
        return low_passed(hertz, fmax(1000, 2 * fundamental)) * pow(k, -1.1);
    }
}

// Five players of one waveform, a little apart in pitch and spread from left to right.
Wave make_pad(size_t recipe, double hertz) {
    static const UnisonVoice players[] = {{0, 1, 0.5, 0},
                                          {-5, 0.5, 0.2, 0.31},
                                          {5, 0.5, 0.8, 0.13},
                                          {12, 0.4, 0, 0.77},
                                          {-12, 0.4, 1, 0.58}};
    return unison_loop(&(Unison){pad_level, recipe, players, COUNT_OF(players), 16000}, hertz);
}

// Adds white noise through a one-pole low-pass, which is first run over the end to close the loop.
static void add_smoothed(Wave *wave, const float *white, double hertz, double level) {
    float share = (float)(1 - exp(-2 * M_PI * hertz / wave->rate)), state = 0;
    for (size_t i = NOISE_FRAMES - NOISE_FRAMES / 16; i < NOISE_FRAMES; i++)
        state += share * (white[i] - state);
    for (size_t i = 0; i < NOISE_FRAMES; i++) {
        state += share * (white[i] - state);
        wave->frames[i] += (float)level * state;
    }
}

Wave make_noise(size_t recipe, double hertz) {
    (void)hertz;
    Wave white = wave_loop_new(NOISE_FRAMES, 1, WAVE_RATE);
    uint64_t seed = 1000 + recipe;
    double sum = 0;
    for (size_t i = 0; i < NOISE_FRAMES; i++)
        sum += white.frames[i] = wave_random(&seed);
    for (size_t i = 0; i < NOISE_FRAMES; i++)
        white.frames[i] -= (float)(sum / NOISE_FRAMES);
    if (recipe == NOISE_WHITE)
        return white;
    // One pole is brown. Poles three octaves apart, each 9 dB weaker, add up to pink.
    Wave coloured = wave_loop_new(NOISE_FRAMES, 1, WAVE_RATE);
    for (int pole = 0; pole < (recipe == NOISE_PINK ? 4 : 1); pole++)
        add_smoothed(&coloured, white.frames, 40 * pow(8, pole), pow(8, -0.5 * pole));
    free(white.frames);
    return coloured;
}
