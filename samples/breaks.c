// One bar of a drummer in a small room, squashed as if taken from a record, for chopping. Every hit
// starts on one of sixteen equal steps, and what rings past the end is heard at the start.
#include "samples/recipes.h"

#include <math.h>

// 140.6 beats a minute.
enum { STEPS = 16, STEP_FRAMES = 5120, BAR_FRAMES = STEPS * STEP_FRAMES, PARTS = 4 };

// A digit is how hard that step is hit. The parts are kick, snare, hat and ride.
static const char *const BARS[BREAKS][PARTS] = {
    {"9.7.......86....", "....9..3.4..9..3", "................", "7.5.7.5.7.5.7.5."},
    {"9......6..8.....", "....9....3.29.3.", "7464746474647484", "................"},
    {"9.........8.....", "....9..2....9...", "8.6.8.6.8.638.6.", "................"},
    {"9.5...7...8..5..", ".3..9.3.4..69.57", "7...7...7...7...", "..6...6...6...6."},
};

static void add_hits(Wave *bar, Wave hit, const char *steps, double decibels) {
    wave_finish(&hit, decibels);
    for (size_t step = 0; step < STEPS; step++) {
        float level = steps[step] == '.' ? 0 : powf((float)(steps[step] - '0') / 9, 1.5F);
        for (size_t i = 0; level > 0 && i < hit.count; i++)
            bar->frames[(step * STEP_FRAMES + i) % BAR_FRAMES] += level * hit.frames[i];
    }
    free(hit.frames);
}

static void add_walls(Wave *bar) {
    static const size_t echoes[] = {523, 839, 1291, 1709, 2311, 2999, 3877};
    float *dry = memory_copied(bar->frames, BAR_FRAMES, sizeof(float)), level = 0.16F;
    for (size_t echo = 0; echo < COUNT_OF(echoes); echo++) {
        for (size_t i = 0; i < BAR_FRAMES; i++)
            bar->frames[(i + echoes[echo]) % BAR_FRAMES] += level * dry[i];
        level *= -0.78F;
    }
    free(dry);
}

Wave make_break(size_t recipe, double hertz) {
    const char *const *parts = BARS[recipe];
    Wave bar = {NEW(float, BAR_FRAMES), BAR_FRAMES, 1, WAVE_RATE, .timed = true};
    add_hits(&bar, make_kick(4, hertz), parts[0], -9);
    add_hits(&bar, make_snare(SNARES + recipe % 3, hertz), parts[1], -11);
    add_hits(&bar, make_hat(3, hertz), parts[2], -20);
    add_hits(&bar, make_cymbal(CYMBALS + 1, hertz), parts[3], -22);
    add_walls(&bar);
    wave_saturate(&bar, 2.2);
    wave_low_pass(&bar, 12000, 0.7);
    wave_high_pass(&bar, 35, 0.7);
    return bar;
}
