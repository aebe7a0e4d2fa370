// Struck and plucked notes, as sums of decaying partials: in tune and band-limited by construction.
// Each harmonic has a bright part that dies quickly and a dark part that sings on.
#include "samples/recipes.h"

#include "samples/kit.h"

#include <math.h>

// Transposed to the top of its zone, this is still well short of folding over.
static const double HIGHEST_HERTZ = 13000;
static const double FAINTEST = 0.001, LONGEST_SECONDS = 4;
enum { HARMONICS_MAX = 96 };

typedef struct {
    double level;
    double slope;   // harmonic k has 1 / k^slope of the level
    double corner;  // hertz above which they fall faster still
    double decay;   // of the fundamental, at middle C
    double damping; // harmonic k dies 1 + damping × (k − 1) times as fast
    double cents;   // of detuning, which beats against the other part
} Part;

typedef struct {
    double ratio, level, decay;
} Mode;

typedef struct {
    Part bright, dark;
    double even;      // the level of the even harmonics
    double struck_at; // along the string, which silences some harmonics; 0 for no such thing
    double stiffness; // stretches the upper harmonics sharp
    Mode modes[4];    // partials outside the series
    double attack;
    NoiseBurst knock;
} Recipe;

// clang-format off
static const Recipe RECIPES[] = {
    [STRUCK_ELECTRIC_PIANO] = {
        .bright = {0.7, 0.9, 1500, 1.6, 0.22, 0}, .dark = {1, 2.4, 2500, 5.5, 0.35, 0.6},
        .even = 0.9, .modes = {{7.02, 0.09, 0.5}, {14.1, 0.04, 0.22}, {20.2, 0.015, 0.1}},
        .attack = 0.002, .knock = {0.03, 150, 900, 0.04, 0.001, 0}},
    [STRUCK_PIANO] = {
        .bright = {1, 0.9, 2200, 2.2, 0.12, -0.4}, .dark = {0.4, 1.1, 1800, 7, 0.14, 0.9},
        .even = 1, .struck_at = 0.123, .stiffness = 0.0003,
        .attack = 0.002, .knock = {0.12, 90, 1200, 0.09, 0.001, 0}},
    [STRUCK_VIBES] = {
        .dark = {1, 6, 4000, 4.5, 1, 0}, .even = 1,
        .modes = {{4, 0.4, 1.5}, {10.05, 0.1, 0.35}, {1.004, 0.1, 4}, {0.996, 0.1, 4}},
        .attack = 0.0015, .knock = {0.03, 500, 3000, 0.02, 0.001, 0}},
    [STRUCK_BELL] = {
        .dark = {1, 1.7, 2500, 4.5, 0.3, 0}, .even = 1.3,
        .modes = {{2.006, 0.25, 3}, {4.17, 0.3, 1.8}, {5.43, 0.22, 1.2}, {8.21, 0.12, 0.6}},
        .attack = 0.001, .knock = {0.05, 2000, 8000, 0.015, 0, 0}},
    [STRUCK_HARP] = {
        .bright = {1, 1.3, 3500, 0.9, 0.3, 0}, .dark = {0.6, 2, 3000, 2.4, 0.5, 0.7},
        .even = 1, .struck_at = 0.27,
        .attack = 0.0015, .knock = {0.05, 200, 2000, 0.03, 0.001, 0}},
    [STRUCK_GUITAR] = {
        .bright = {1, 1.1, 5000, 1.2, 0.16, 0}, .dark = {0.5, 1.5, 3000, 2.6, 0.2, 0.9},
        .even = 1, .struck_at = 0.17, .stiffness = 0.00004,
        .attack = 0.001, .knock = {0.14, 100, 400, 0.1, 0.001, 0}},
    [STRUCK_MARIMBA] = {
        .dark = {1, 7, 4000, 1.1, 1, 0}, .even = 1,
        .modes = {{3.99, 0.5, 0.28}, {9.9, 0.16, 0.08}},
        .attack = 0.0012, .knock = {0.1, 300, 2500, 0.02, 0.0005, 0}},
    [STRUCK_SYNTH_PLUCK] = {
        .bright = {1, 0.9, 7000, 0.8, 0.22, -4}, .dark = {0.9, 1, 6000, 0.9, 0.3, 4},
        .even = 0.8, .attack = 0.001},
    [STRUCK_SYNTH_BASS] = {
        .bright = {0.9, 0.8, 2600, 0.35, 0.09, 0}, .dark = {1, 1.15, 520, 5, 0.08, 0},
        .even = 1, .attack = 0.002},
    [STRUCK_SUB_BASS] = {
        .bright = {0.25, 1.5, 600, 0.15, 0.2, 0}, .dark = {1, 2.8, 400, 9, 0.05, 0},
        .even = 1, .attack = 0.004},
    [STRUCK_FINGER_BASS] = {
        .bright = {0.8, 1.1, 1600, 0.6, 0.2, 0}, .dark = {1, 1.7, 900, 2.8, 0.2, 0},
        .even = 1, .struck_at = 0.21, .stiffness = 0.00005,
        .attack = 0.003, .knock = {0.04, 500, 2500, 0.025, 0.001, 0}},
    [STRUCK_HOLLOW_BASS] = {
        .bright = {1, 0.7, 2200, 0.3, 0.1, 0}, .dark = {1, 1.1, 600, 3.5, 0.1, 0},
        .even = 0.12, .attack = 0.002},
};
// clang-format on

// Low notes ring longer.
static double ring_factor(double hertz) {
    return sqrt(MIDDLE_C_HERTZ / fmax(hertz, 50));
}

static void add_part(Wave *wave, const Recipe *recipe, Part part, double hertz) {
    // The corner follows the pitch upwards, so that high notes keep some colour.
    double corner = fmax(part.corner, 2 * hertz);
    for (int k = 1; k <= HARMONICS_MAX && part.level > 0; k++) {
        double stretch = sqrt((1 + recipe->stiffness * k * k) / (1 + recipe->stiffness));
        double partial = hertz * k * stretch * exp2(part.cents / 1200);
        if (k > 1 && partial > HIGHEST_HERTZ)
            break;
        double level = part.level * pow(k, -part.slope) / sqrt(1 + pow(partial / corner, 4));
        level *= k % 2 ? 1 : recipe->even;
        if (recipe->struck_at > 0)
            level *= sin(M_PI * k * recipe->struck_at) / sin(M_PI * recipe->struck_at);
        double decay = part.decay * ring_factor(hertz) / (1 + part.damping * (k - 1));
        // Phases that spread with pitch keep the harmonics from piling into one spike.
        if (fabs(level) > FAINTEST)
            wave_add_partial(wave, partial, level, decay, 0.35 * (k - 1) * (k - 1));
    }
}

Wave make_struck(size_t recipe_number, double hertz) {
    const Recipe *recipe = &RECIPES[recipe_number];
    Wave wave = wave_new(fmin(0.8 * recipe->dark.decay * ring_factor(hertz), LONGEST_SECONDS));
    add_part(&wave, recipe, recipe->bright, hertz);
    add_part(&wave, recipe, recipe->dark, hertz);
    for (size_t i = 0; i < COUNT_OF(recipe->modes); i++) {
        Mode mode = recipe->modes[i];
        if (mode.level > 0 && mode.ratio * hertz < HIGHEST_HERTZ)
            wave_add_partial(&wave, mode.ratio * hertz, mode.level, mode.decay * ring_factor(hertz),
                             0);
    }
    uint64_t seed = 800 + recipe_number;
    wave_add_noise(&wave, recipe->knock, &seed);
    wave_fade_in(&wave, recipe->attack);
    return wave;
}
