// Synthesiser patches: leads, a reese, wide pads and a sub that are loops, and a struck acid bass.
#include "samples/recipes.h"
#include "samples/unison.h"

#include <math.h>

enum { LEAD_SAW, LEAD_PULSE, LEAD_SOFT, LEAD_ANTHEM };

static double lead_level(size_t recipe, size_t harmonic, double fundamental) {
    double k = (double)harmonic, hertz = k * fundamental;
    switch (recipe) {
    case LEAD_PULSE:
        return low_passed(hertz, fmax(5000, 3 * fundamental)) * sin(M_PI * 0.3 * k) / k;
    case LEAD_SOFT:
        return (harmonic % 2 ? 1 : 0.3) * low_passed(hertz, fmax(2500, 3 * fundamental)) /
               (k * sqrt(k));
    default:
        return low_passed(hertz, fmax(recipe == LEAD_SAW ? 6000 : 9000, 3 * fundamental)) / k;
    }
}

Wave make_lead(size_t recipe, double hertz) {
    static const UnisonVoice close[] = {{0, 1, 0.5, 0}, {-7, 0.35, 0.3, 0.4}, {7, 0.35, 0.7, 0.75}};
    static const UnisonVoice wide[] = {
        {0, 1, 0.5, 0},        {-6, 0.6, 0.75, 0.21}, {7, 0.6, 0.25, 0.64}, {-15, 0.55, 0.1, 0.43},
        {14, 0.55, 0.9, 0.87}, {-24, 0.45, 1, 0.12},  {25, 0.45, 0, 0.55}};
    Unison unison = {lead_level, recipe, close, COUNT_OF(close), WAVE_RATE};
    if (recipe == LEAD_ANTHEM) {
        unison.voices = wide;
        unison.voice_count = COUNT_OF(wide);
    }
    return unison_loop(&unison, hertz);
}

static double reese_level(size_t recipe, size_t harmonic, double fundamental) {
    static const double corners[REESES] = {700, 2500, 1400};
    double k = (double)harmonic, hollow = recipe == 2 && harmonic % 2 == 0 ? 0.15 : 1;
    return harmonic == 1
               ? 0
               : hollow * low_passed(k * fundamental, fmax(corners[recipe], 3 * fundamental)) / k;
}

// Two saws that beat. Their fundamental is a plain sine, so that the lowest bass stays steady.
Wave make_reese(size_t recipe, double hertz) {
    static const UnisonVoice voices[] = {{-20, 1, 0.38, 0}, {20, 1, 0.62, 0.1}};
    Wave wave = unison_loop(&(Unison){reese_level, recipe, voices, COUNT_OF(voices), 24000}, hertz);
    for (size_t i = 0; i < wave.count; i++) {
        float sine = 0.9F * (float)sin(2 * M_PI * hertz * (double)i / wave.rate);
        wave.frames[2 * i] += sine;
        wave.frames[2 * i + 1] += sine;
    }
    return wave;
}

enum { WIDE_SAWS, WIDE_AIR, WIDE_DARK };

static double wide_level(size_t recipe, size_t harmonic, double fundamental) {
    double k = (double)harmonic, hertz = k * fundamental;
    if (recipe == WIDE_AIR)
        return (harmonic % 2 ? 0.5 / k : 1 / sqrt(k)) *
               low_passed(hertz, fmax(4500, 3 * fundamental)) / sqrt(k);
    return low_passed(hertz, fmax(recipe == WIDE_DARK ? 600 : 2600, 2 * fundamental)) / k;
}

// The sides share nothing but a quiet middle, so it is wide and yet whole in mono.
Wave make_wide_pad(size_t recipe, double hertz) {
    static const UnisonVoice voices[] = {{0, 0.5, 0.5, 0},  {-4, 0.8, 0, 0.37}, {4, 0.8, 1, 0.71},
                                         {9, 0.7, 0, 0.18}, {-9, 0.7, 1, 0.52}, {-16, 0.5, 0, 0.83},
                                         {16, 0.5, 1, 0.29}};
    return unison_loop(&(Unison){wide_level, recipe, voices, COUNT_OF(voices), 24000}, hertz);
}

// A little of the next harmonics lets a small speaker hint at it.
Wave make_drone(size_t recipe, double hertz) {
    static const float levels[DRONES][6] = {
        {0, 1, 0.04F, 0.02F}, {0, 1, 0.3F, 0.12F, 0.04F}, {0, 1, 0.2F, 0.4F, 0.1F, 0.18F}};
    return make_cycle(levels[recipe], harmonics_below(fmin(5.5 * hertz, 18000), hertz), 256, hertz);
}

// A saw that falls from 1 to −1, with its step rounded off over two frames.
static double smooth_saw(double phase, double step) {
    double edge = phase < step ? phase / step : phase > 1 - step ? (phase - 1) / step : 0;
    return 1 - 2 * phase - (edge == 0 ? phase == 0 : copysign(pow(1 - fabs(edge), 2), edge));
}

// A saw or a square through a resonant four-pole filter, which opens at the strike and closes.
Wave make_acid(size_t recipe, double hertz) {
    static const struct {
        bool square;
        double floor, sweep, seconds, feedback, drive;
    } patches[ACIDS] = {{false, 260, 1500, 0.11, 3.3, 1.6},
                        {true, 240, 1300, 0.11, 3.3, 1.6},
                        {false, 340, 3600, 0.07, 3.6, 2.6},
                        {false, 180, 500, 0.16, 2.8, 1.3}};
    Wave wave = wave_new(2.5);
    double step = fmin(hertz / wave.rate, 0.2), phase = 0.5, poles[4] = {0};
    double open = 1, close = exp(-1 / (patches[recipe].seconds * wave.rate));
    double level = 1, fall = exp(-1 / (1.5 * wave.rate)), feedback = patches[recipe].feedback;
    for (size_t i = 0; i < wave.count; i++) {
        double in = smooth_saw(phase, step);
        if (patches[recipe].square)
            in -= smooth_saw(phase < 0.5 ? phase + 0.5 : phase - 0.5, step);
        phase += phase + step < 1 ? step : step - 1;
        double corner = fmax(patches[recipe].floor, 1.5 * hertz) + patches[recipe].sweep * open;
        double pitch = M_PI * fmin(corner / wave.rate, 0.3), share = pitch / (1 + pitch);
        // What the last pole would give with no input, from which the loop is solved.
        double idle =
            (1 - share) * (poles[3] + share * (poles[2] + share * (poles[1] + share * poles[0])));
        double flow = (in - feedback * idle) / (1 + feedback * share * share * share * share);
        for (size_t pole = 0; pole < 4; pole++) {
            double change = share * (flow - poles[pole]);
            flow = poles[pole] + change;
            poles[pole] = flow + change;
        }
        wave.frames[i] = (float)(flow * level);
        open *= close;
        level *= fall;
    }
    wave_saturate(&wave, patches[recipe].drive);
    return wave;
}
