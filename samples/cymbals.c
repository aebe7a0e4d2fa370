// Metal: a crowd of unrelated partials, with noise to fill the gaps between them.
#include "samples/recipes.h"

#include <math.h>

typedef struct {
    int count;
    double low, high; // hertz
    double decay;     // at `low`
    double damping;   // the higher partials die sooner, by this power of their pitch
} Modes;

// They add up to a level of about 1, however many there are.
static void add_modes(Wave *wave, Modes modes, double level, uint64_t *seed) {
    for (int i = 0; i < modes.count; i++) {
        double place = (i + 0.5 + 0.5 * wave_random(seed)) / modes.count;
        double ratio = pow(modes.high / modes.low, place);
        double strength = (1 + 0.8 * wave_random(seed)) * sqrt(sin(M_PI * place) / modes.count);
        double decay = modes.decay * pow(ratio, -modes.damping) * (1 + 0.25 * wave_random(seed));
        wave_add_partial(wave, modes.low * ratio, level * strength, decay,
                         M_PI * wave_random(seed));
    }
}

Wave make_hat(size_t recipe, double hertz) {
    (void)hertz;
    static const struct {
        int modes;
        double low, hiss, closed_decay, open_decay;
    } hats[HATS] = {{70, 6000, 0.9, 0.11, 0.65},
                    {30, 5600, 0.35, 0.13, 0.80},
                    {50, 8200, 1.0, 0.06, 0.40},
                    {90, 3400, 0.7, 0.15, 0.90}};
    size_t kind = recipe % HATS;
    double decay = recipe < HATS ? hats[kind].closed_decay : hats[kind].open_decay;
    double low = hats[kind].low, high = fmin(3 * low, 15500);
    uint64_t seed = 500 + kind;
    Wave wave = wave_new(decay);
    add_modes(&wave, (Modes){hats[kind].modes, 0.7 * low, high, 1.2 * decay, 0.25}, 1, &seed);
    wave_add_noise(&wave, (NoiseBurst){hats[kind].hiss, low, high, decay, 0.0005, 0}, &seed);
    wave_add_noise(&wave, (NoiseBurst){0.6, 2500, 10000, 0.015, 0, 0}, &seed);
    wave_high_pass(&wave, 0.7 * low, 0.7);
    wave_saturate(&wave, 1.2);
    wave_low_pass(&wave, 16000, 0.7);
    return wave;
}

typedef struct {
    double seconds;
    Modes body, ping;
    double body_level, ping_level;
    NoiseBurst strike, wash;
} Cymbal;

// clang-format off
static const Cymbal CYMBAL_RECIPES[2 * CYMBALS] = {
    {2.2, {110, 450, 14000, 3.0, 0.15}, {30, 3000, 9000, 2.4, 0.2}, 0.4, 0.4,
     {1.2, 600, 9000, 0.6, 0.001, 0}, {1.2, 2600, 11000, 2.8, 0.02, 0}},
    {2.4, {120, 320, 10000, 3.4, 0.2}, {30, 1800, 6000, 2.6, 0.2}, 0.4, 0.4,
     {1.1, 400, 6000, 0.7, 0.002, 0}, {1.1, 1500, 7500, 3.0, 0.03, 0}},
    {1.0, {90, 800, 15000, 1.4, 0.15}, {20, 3500, 10000, 1.0, 0.2}, 0.4, 0.4,
     {1.2, 1500, 11000, 0.2, 0.001, 0}, {1.1, 4500, 13000, 0.9, 0.008, 0}},
    {2.0, {90, 350, 13000, 3.6, 0.2}, {36, 3200, 11000, 1.5, 0.5}, 0.5, 1.9,
     {1.6, 4000, 13000, 0.05, 0, 0}, {0.6, 4500, 12000, 1.9, 0.005, 0}},
    {1.1, {90, 400, 12000, 1.7, 0.2}, {36, 3600, 12000, 0.7, 0.4}, 0.5, 2.0,
     {2.0, 3500, 12000, 0.04, 0, 0}, {0.5, 5000, 12000, 1.0, 0.005, 0}},
    {2.0, {70, 450, 12000, 2.6, 0.2}, {9, 1900, 8000, 2.4, 0.6}, 0.5, 3.0,
     {1.6, 3000, 11000, 0.03, 0, 0}, {0.3, 5000, 12000, 1.4, 0.005, 0}},
};
// clang-format on

Wave make_cymbal(size_t recipe, double hertz) {
    (void)hertz;
    const Cymbal *cymbal = &CYMBAL_RECIPES[recipe];
    uint64_t seed = 600 + recipe;
    Wave wave = wave_new(cymbal->seconds);
    add_modes(&wave, cymbal->body, cymbal->body_level, &seed);
    add_modes(&wave, cymbal->ping, cymbal->ping_level, &seed);
    wave_add_noise(&wave, cymbal->strike, &seed);
    wave_add_noise(&wave, cymbal->wash, &seed);
    return wave;
}

Wave make_shaker(size_t recipe, double hertz) {
    (void)hertz;
    static const NoiseBurst shakes[SHAKERS] = {{1, 4500, 9500, 0.12, 0.016, 0},
                                               {1, 5500, 12000, 0.07, 0.006, 0},
                                               {1, 3500, 8500, 0.24, 0.035, 0}};
    uint64_t seed = 700 + recipe;
    Wave wave = wave_new(1.2 * shakes[recipe].decay);
    wave_add_noise(&wave, shakes[recipe], &seed);
    wave_high_pass(&wave, shakes[recipe].low, 0.7);
    return wave;
}
