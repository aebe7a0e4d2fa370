#include "audio/voices/filter.h"

#include <math.h>
#include <string.h>

#define HERTZ_MIN 20.0
// Of the rate. At exactly a half the poles reach the unit circle.
#define HERTZ_SHARE_MAX 0.4995

typedef struct {
    double gain;    // of each integrator
    double damping; // the band output times this peaks at 1
} Poles;

static Poles poles_at(double hertz, double bandwidth, double rate) {
    double w = 2 * M_PI * fmax(HERTZ_MIN, fmin(hertz, HERTZ_SHARE_MAX * rate)) / rate;
    double gain = tan(w / 2), sine = 2 * gain / (1 + gain * gain);
    return (Poles){gain, 2 * tan(w * bandwidth / 2) / sine};
}

static FilterDesign design(Poles poles, double dry, double band, double low) {
    double a1 = 1 / (1 + poles.gain * (poles.gain + poles.damping));
    double a2 = poles.gain * a1, a3 = poles.gain * a2;
    band *= poles.damping;
    return (FilterDesign){{
        [FILTER_KEEP] = (float)(2 * a1 - 1),
        [FILTER_CROSS] = (float)(2 * a2),
        [FILTER_DRIVE] = (float)(2 * a3),
        [FILTER_OUT_ERROR] = (float)(dry + band * a2 + low * a3),
        [FILTER_OUT_BAND] = (float)(band * a1 + low * a2),
        [FILTER_OUT_LOW] = (float)(dry + low),
    }};
}

FilterDesign design_low_pass(double hertz, double resonance, double rate) {
    return design(poles_at(hertz, pow(0.001, resonance), rate), 0, 0, 1);
}

FilterDesign design_high_pass(double hertz, double resonance, double rate) {
    return design(poles_at(hertz, pow(0.001, resonance), rate), 1, -1, -1);
}

FilterDesign design_band_pass(double hertz, double q, double rate) {
    return design(poles_at(hertz, 1 / q, rate), 0, q, 0);
}

static const struct {
    const char *name;
    double hertz[FORMANTS], decibels[FORMANTS], width[FORMANTS];
} VOWELS[] = {
    {"a", {660, 1120, 2750, 3000, 3350}, {0, -6, -23, -24, -38}, {80, 90, 120, 130, 140}},
    {"e", {440, 1800, 2700, 3000, 3300}, {0, -14, -18, -20, -20}, {70, 80, 100, 120, 120}},
    {"i", {270, 1850, 2900, 3350, 3590}, {0, -24, -24, -36, -36}, {40, 90, 100, 120, 120}},
    {"o", {430, 820, 2700, 3000, 3300}, {0, -10, -26, -22, -34}, {40, 80, 100, 120, 120}},
    {"u", {370, 630, 2750, 3000, 3400}, {0, -20, -23, -30, -34}, {40, 60, 100, 120, 120}},
};

int vowel_named(const char *name) {
    for (size_t i = 0; i < sizeof VOWELS / sizeof *VOWELS; i++)
        if (strcmp(name, VOWELS[i].name) == 0)
            return (int)i;
    return -1;
}

FilterDesign design_formant(int vowel, size_t formant, double resonance, double rate) {
    double bandwidth = 1 / (VOWELS[vowel].width[formant] * (0.1 + 0.4 * resonance));
    double weight = (50 + 150 * resonance) * pow(10, VOWELS[vowel].decibels[formant] / 20);
    double blend = M_PI / 8 * (1 + 3 * resonance);
    return design(poles_at(VOWELS[vowel].hertz[formant], bandwidth, rate),
                  formant == 0 ? cos(blend) / 4 : 0, weight * sin(blend) / 4, 0);
}

FilterDesign design_phaser(size_t notch, double phase, double depth, double rate) {
    const double centres[PHASER_NOTCHES] = {500, 2000}, octaves_each_way = 1.5;
    double hertz = centres[notch] * exp2(octaves_each_way * depth * sin(phase));
    // The notches are complete from half depth on; more than that only widens their travel.
    return design(poles_at(hertz, 1, rate), 1, -fmin(2 * depth, 1), 0);
}

void filter_sweep(StateVariableFilter *filter, FilterDesign from, FilterDesign to) {
    memcpy(filter->terms, from.of, sizeof from.of);
    for (size_t i = 0; i < FILTER_COEFFICIENTS; i++)
        filter->slopes[i] = (to.of[i] - from.of[i]) / BLOCK_FRAMES;
}
