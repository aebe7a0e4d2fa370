// Sounds that last as long as they are held: single cycles, pads and noise, all seamless loops.
#include "samples/recipes.h"

#include <math.h>

// Transposed to the top of its zone this is 21.4 kHz, which does not fold over at 44.1 kHz.
static const double OSCILLATOR_HIGHEST_HERTZ = 18000;

enum {
    HARMONICS_MAX = 512,
    // Keeps the images that cubic interpolation makes of the top harmonic under −70 dB.
    FRAMES_PER_HARMONIC = 16,
    CYCLE_FRAMES_MIN = 256,
    PAD_FRAMES = 1 << 16,
    PAD_CYCLE_FRAMES = 4096,
    NOISE_FRAMES = 1 << 17,
};

static Wave loop_new(size_t count, size_t channels, double rate) {
    return (Wave){NEW(float, count *channels), count, channels, rate, .loops = true};
}

// One cycle of the sum of sines whose levels are `levels[1]` to `levels[harmonics]`. `count` is a
// power of two.
static Wave make_cycle(const float *levels, size_t harmonics, size_t count, double hertz) {
    Wave cycle = loop_new(count, 1, hertz * (double)count);
    float *sines = NEW(float, count);
    for (size_t i = 0; i < count; i++)
        sines[i] = (float)sin(2 * M_PI * (double)i / (double)count);
    for (size_t k = 1; k <= harmonics; k++)
        for (size_t i = 1; i < count / 2 && levels[k] != 0; i++)
            cycle.frames[i] += levels[k] * sines[(i * k) & (count - 1)];
    for (size_t i = 1; i < count / 2; i++)
        cycle.frames[count - i] = -cycle.frames[i];
    free(sines);
    return cycle;
}

static size_t harmonics_below(double highest, double hertz) {
    return (size_t)fmin(fmax(highest / hertz, 1), HARMONICS_MAX);
}

static float shape_level(Shape shape, size_t k) {
    float inverse = 1 / (float)k;
    switch (shape) {
    case SHAPE_SAW:
        return k % 2 ? inverse : -inverse;
    case SHAPE_SQUARE:
        return k % 2 ? inverse : 0;
    case SHAPE_TRIANGLE:
        return k % 2 ? (k % 4 == 1 ? inverse : -inverse) * inverse : 0;
    default:
        return k == 1 ? 1 : 0;
    }
}

Wave make_oscillator(size_t recipe, double hertz) {
    size_t harmonics = recipe == SHAPE_SINE ? 1 : harmonics_below(OSCILLATOR_HIGHEST_HERTZ, hertz);
    float levels[HARMONICS_MAX + 1];
    for (size_t k = 1; k <= harmonics; k++)
        levels[k] = shape_level((Shape)recipe, k);
    size_t count = CYCLE_FRAMES_MIN;
    while (count < FRAMES_PER_HARMONIC * harmonics)
        count *= 2;
    return make_cycle(levels, harmonics, count, hertz);
}

static double low_passed(double hertz, double corner) {
    return 1 / sqrt(1 + pow(hertz / corner, 4));
}

static double formant(double hertz, double centre, double width) {
    return 1 / (1 + pow((hertz - centre) / width, 2));
}

static double pad_level(Pad pad, size_t harmonic, double fundamental) {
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

typedef struct {
    double cents, level, pan, phase;
} Player;

// Adds a whole number of cycles, so that the loop closes.
static void add_player(Wave *pad, const Wave *cycle, double cycles, Player player) {
    double detuning = round(cycles * (exp2(fabs(player.cents) / 1200) - 1));
    size_t step = (size_t)(cycles + copysign(detuning, player.cents));
    size_t phase = (size_t)(player.phase * PAD_FRAMES);
    float left = (float)(player.level * cos(player.pan * M_PI / 2));
    float right = (float)(player.level * sin(player.pan * M_PI / 2));
    const size_t between = PAD_FRAMES / PAD_CYCLE_FRAMES;
    for (size_t i = 0; i < PAD_FRAMES; i++, phase = (phase + step) % PAD_FRAMES) {
        float from = cycle->frames[phase / between];
        float to = cycle->frames[(phase / between + 1) % PAD_CYCLE_FRAMES];
        float level = from + (to - from) * (float)(int)(phase % between) / (float)between;
        pad->frames[2 * i] += left * level;
        pad->frames[2 * i + 1] += right * level;
    }
}

// Five players of one waveform, a little apart in pitch and spread from left to right.
Wave make_pad(size_t recipe, double hertz) {
    static const Player players[] = {{0, 1, 0.5, 0},
                                     {-5, 0.5, 0.2, 0.31},
                                     {5, 0.5, 0.8, 0.13},
                                     {12, 0.4, 0, 0.77},
                                     {-12, 0.4, 1, 0.58}};
    // Low notes need a lower rate, and so get the longer loop that their slower beating needs.
    double cycles = round(PAD_FRAMES * hertz / fmin(fmax(110 * hertz, 16000), WAVE_RATE));
    Wave pad = loop_new(PAD_FRAMES, 2, PAD_FRAMES * hertz / cycles);
    size_t harmonics = harmonics_below(pad.rate / 4, hertz);
    float levels[HARMONICS_MAX + 1];
    uint64_t seed = 900;
    for (size_t k = 1; k <= harmonics; k++)
        levels[k] = copysignf((float)pad_level((Pad)recipe, k, hertz), wave_random(&seed));
    Wave cycle = make_cycle(levels, harmonics, PAD_CYCLE_FRAMES, hertz);
    for (size_t i = 0; i < COUNT_OF(players); i++)
        add_player(&pad, &cycle, cycles, players[i]);
    free(cycle.frames);
    return pad;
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
    Wave white = loop_new(NOISE_FRAMES, 1, WAVE_RATE);
    uint64_t seed = 1000 + recipe;
    double sum = 0;
    for (size_t i = 0; i < NOISE_FRAMES; i++)
        sum += white.frames[i] = wave_random(&seed);
    for (size_t i = 0; i < NOISE_FRAMES; i++)
        white.frames[i] -= (float)(sum / NOISE_FRAMES);
    if (recipe == NOISE_WHITE)
        return white;
    // One pole is brown. Poles three octaves apart, each 9 dB weaker, add up to pink.
    Wave coloured = loop_new(NOISE_FRAMES, 1, WAVE_RATE);
    for (int pole = 0; pole < (recipe == NOISE_PINK ? 4 : 1); pole++)
        add_smoothed(&coloured, white.frames, 40 * pow(8, pole), pow(8, -0.5 * pole));
    free(white.frames);
    return coloured;
}
