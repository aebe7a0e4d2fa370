// Drums with skins, and wood: a tone that falls in pitch, a few overtones, and bursts of noise.
#include "samples/recipes.h"

#include <math.h>

typedef struct {
    double hertz;
    double bend, bend_seconds; // it starts this many times its pitch higher, and settles
    double snap;               // a second bend, over in a few milliseconds: the beater
    double hold, decay;
} Skin;

typedef struct {
    double ratio, level, decay;
} Overtone;

typedef struct {
    Skin skin;
    double drive;
    NoiseBurst noises[2];
    Overtone overtones[4];
} Drum;

static void add_skin(Wave *wave, Skin skin) {
    const double snap_seconds = 0.003;
    double bend = skin.bend, bend_fall = exp(-1 / (skin.bend_seconds * wave->rate));
    double snap = skin.snap, snap_fall = exp(-1 / (snap_seconds * wave->rate));
    double level = 1, fall = pow(1e-3, 1 / (skin.decay * wave->rate)), phase = 0;
    size_t held = (size_t)(skin.hold * wave->rate);
    for (size_t i = 0; i < wave->count; i++) {
        wave->frames[i] += (float)level * sinf((float)phase);
        phase += 2 * M_PI * skin.hertz * (1 + bend + snap) / wave->rate;
        phase -= phase > M_PI ? 2 * M_PI : 0;
        bend *= bend_fall;
        snap *= snap_fall;
        level *= i < held ? 1 : fall;
    }
}

static Wave make_drum(const Drum *drum, uint64_t seed) {
    double seconds = fmax(drum->skin.hold + drum->skin.decay, drum->noises[1].decay);
    Wave wave = wave_new(seconds);
    add_skin(&wave, drum->skin);
    for (size_t i = 0; i < COUNT_OF(drum->overtones) && drum->overtones[i].level != 0; i++) {
        Overtone overtone = drum->overtones[i];
        wave_add_partial(&wave, overtone.ratio * drum->skin.hertz, overtone.level, overtone.decay,
                         0);
    }
    for (size_t i = 0; i < COUNT_OF(drum->noises); i++)
        wave_add_noise(&wave, drum->noises[i], &seed);
    wave_saturate(&wave, drum->drive);
    return wave;
}

// A shorter noise comes first, and the longer second.
// clang-format off
#define NOISE(level, low, high, decay) {level, low, high, decay, 0, 0}

static const Drum KICK_RECIPES[KICKS] = {
    {{50, 2.2, 0.022, 9, 0.03, 0.38}, 1.5, {NOISE(0.22, 1500, 7000, 0.025)}, {{0, 0, 0}}},
    {{46, 1.2, 0.018, 3, 0.02, 0.85}, 0.9, {NOISE(0.06, 800, 3500, 0.015)}, {{0, 0, 0}}},
    {{58, 2.0, 0.012, 10, 0.02, 0.20}, 1.4, {NOISE(0.30, 2000, 9000, 0.02)}, {{0, 0, 0}}},
    {{48, 3.0, 0.028, 12, 0.03, 0.42}, 4.0, {NOISE(0.15, 1200, 6000, 0.03)}, {{0, 0, 0}}},
    {{56, 0.8, 0.020, 2, 0.015, 0.30}, 1.2,
     {NOISE(0.10, 900, 3500, 0.03), NOISE(0.12, 90, 500, 0.15)}, {{1.6, 0.25, 0.15}, {2.3, 0.15, 0.1}}},
    {{43.65, 1.6, 0.035, 5, 0.10, 1.40}, 1.8, {NOISE(0.08, 800, 4000, 0.02)}, {{0, 0, 0}}},
};

static const Drum SNARE_RECIPES[2 * SNARES] = {
    {{185, 0.6, 0.010, 1.5, 0.004, 0.20}, 1.8,
     {NOISE(0.5, 600, 5000, 0.09), NOISE(0.70, 1500, 10000, 0.32)}, {{1.78, 0.5, 0.12}}},
    {{238, 0.1, 0.008, 0.5, 0.002, 0.15}, 1.4,
     {NOISE(0.2, 1000, 6000, 0.04), NOISE(0.65, 2200, 11000, 0.22)}, {{2.0, 0.4, 0.09}}},
    {{210, 0.9, 0.006, 2.0, 0.003, 0.11}, 2.4,
     {NOISE(0.7, 900, 6000, 0.06), NOISE(0.70, 2000, 12000, 0.16)}, {{1.6, 0.4, 0.07}}},
    {{165, 0.7, 0.015, 1.5, 0.006, 0.26}, 1.8,
     {NOISE(0.5, 400, 3000, 0.15), NOISE(0.65, 1100, 8000, 0.55)}, {{1.85, 0.4, 0.16}}},
    {{196, 0.15, 0.020, 0.8, 0.002, 0.22}, 2.0,
     {NOISE(0.8, 500, 6000, 0.06), {0.55, 1200, 8000, 0.36, 0.003, 0}},
     {{1.59, 0.55, 0.26}, {2.14, 0.4, 0.30}, {2.65, 0.25, 0.2}, {3.5, 0.2, 0.14}}},
    {{277, 0.12, 0.015, 0.8, 0.002, 0.15}, 2.2,
     {NOISE(0.9, 900, 8000, 0.05), {0.6, 2000, 10000, 0.24, 0.002, 0}},
     {{1.59, 0.5, 0.2}, {2.3, 0.35, 0.28}, {2.92, 0.3, 0.16}, {4.1, 0.2, 0.1}}},
    {{156, 0.25, 0.020, 1.0, 0.006, 0.20}, 2.2,
     {NOISE(0.7, 300, 3500, 0.08), {0.5, 800, 6000, 0.34, 0.004, 0}},
     {{1.59, 0.5, 0.14}, {2.14, 0.3, 0.12}, {2.65, 0.2, 0.09}}},
    {{190, 0.05, 0.020, 0, 0, 0.10}, 1.5,
     {{0.7, 600, 4000, 0.16, 0.005, 0}, {1.0, 1800, 8000, 0.42, 0.014, 0}},
     {{1.59, 0.3, 0.14}, {2.14, 0.2, 0.14}}},
};

// Tuned low; make_tom raises them.
static const Drum TOM_RECIPES[TOMS] = {
    {{87.3, 0.35, 0.05, 1.0, 0.005, 0.65}, 1.3,
     {NOISE(0.22, 700, 5000, 0.04), NOISE(0.08, 150, 1200, 0.25)},
     {{1.59, 0.35, 0.3}, {2.14, 0.2, 0.22}, {2.65, 0.12, 0.15}}},
    {{82.4, 1.0, 0.09, 1.5, 0.01, 0.55}, 1.2, {NOISE(0.12, 1000, 6000, 0.05)}, {{0, 0, 0}}},
    {{98, 0.25, 0.02, 1.5, 0.004, 0.28}, 1.5,
     {NOISE(0.28, 600, 4000, 0.03), NOISE(0.1, 150, 900, 0.12)}, {{1.5, 0.4, 0.14}, {2.3, 0.2, 0.08}}},
};

static const Drum RIM_RECIPES[RIMS] = {
    {{455, 0.1, 0.004, 0.5, 0, 0.07}, 3.0, {NOISE(0.5, 1500, 9000, 0.02)},
     {{3.66, 1.2, 0.05}, {0.48, 0.5, 0.06}}},
    {{520, 0.05, 0.004, 0.3, 0, 0.09}, 2.0, {NOISE(0.8, 900, 7000, 0.025), NOISE(0.06, 2500, 8000, 0.12)},
     {{2.1, 0.8, 0.06}, {3.4, 0.7, 0.045}, {5.2, 0.4, 0.03}, {0.4, 0.4, 0.07}}},
    {{2450, 0.01, 0.004, 0, 0, 0.10}, 0.7, {NOISE(0.15, 2000, 8000, 0.008)}, {{2.7, 0.1, 0.025}}},
};
// clang-format on

Wave make_kick(size_t recipe, double hertz) {
    (void)hertz;
    return make_drum(&KICK_RECIPES[recipe], recipe);
}

Wave make_snare(size_t recipe, double hertz) {
    (void)hertz;
    return make_drum(&SNARE_RECIPES[recipe], 100 + recipe);
}

Wave make_tom(size_t recipe, double hertz) {
    (void)hertz;
    size_t height = recipe / TOMS;
    double raised = exp2((double)height * 6 / 12);
    Drum drum = TOM_RECIPES[recipe % TOMS];
    drum.skin.hertz *= raised;
    drum.skin.decay /= sqrt(raised);
    return make_drum(&drum, 200 + recipe);
}

Wave make_rim(size_t recipe, double hertz) {
    (void)hertz;
    return make_drum(&RIM_RECIPES[recipe], 300 + recipe);
}

// A few hands that just miss each other, then the room.
Wave make_clap(size_t recipe, double hertz) {
    (void)hertz;
    static const struct {
        size_t hands;
        double gap, low, high, decay;
    } claps[CLAPS] = {{4, 0.0095, 900, 2400, 0.34},
                      {3, 0.0070, 1100, 3400, 0.18},
                      {5, 0.0090, 700, 2600, 0.60},
                      {1, 0, 1700, 3200, 0.12}};
    double low = claps[recipe].low, high = claps[recipe].high, start = 0;
    uint64_t seed = 400 + recipe;
    Wave wave = wave_new(claps[recipe].decay + 0.04);
    for (size_t hand = 0; hand < claps[recipe].hands; hand++) {
        start += hand > 0 ? claps[recipe].gap * (1 + 0.2 * wave_random(&seed)) : 0;
        wave_add_noise(&wave, (NoiseBurst){1, low, high, 0.03, 0.0003, start}, &seed);
        wave_add_noise(&wave, (NoiseBurst){0.35, high, 10000, 0.025, 0.0003, start}, &seed);
    }
    wave_add_noise(&wave, (NoiseBurst){0.55, low, high, claps[recipe].decay, 0.002, start}, &seed);
    wave_add_noise(&wave, (NoiseBurst){0.15, high, 9000, claps[recipe].decay, 0.002, start}, &seed);
    wave_saturate(&wave, 2);
    return wave;
}

// Two square waves a sour fifth apart, through a band.
Wave make_cowbell(size_t recipe, double hertz) {
    (void)hertz;
    static const double tones[COWBELLS][2] = {{540, 800}, {690, 1045}, {410, 622}};
    Wave wave = wave_new(0.45);
    for (size_t tone = 0; tone < 2; tone++) {
        for (int harmonic = 1; harmonic <= 9; harmonic += 2) {
            double partial = tones[recipe][tone] * harmonic;
            wave_add_partial(&wave, partial, 1.0 / harmonic, 0.06, 0);
            wave_add_partial(&wave, partial, 0.45 / harmonic, 0.45, 0);
        }
    }
    wave_high_pass(&wave, 1.3 * tones[recipe][0], 1);
    wave_low_pass(&wave, 3800, 0.8);
    return wave;
}
