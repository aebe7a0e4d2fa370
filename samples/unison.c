#include "samples/unison.h"

#include <math.h>

enum { LOOP_FRAMES = 1 << 16, CYCLE_FRAMES = 4096 };

Wave make_cycle(const float *levels, size_t harmonics, size_t count, double hertz) {
    Wave cycle = wave_loop_new(count, 1, hertz * (double)count);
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

size_t harmonics_below(double highest, double hertz) {
    return (size_t)fmin(fmax(highest / hertz, 1), HARMONICS_MAX);
}

double low_passed(double hertz, double corner) {
    return 1 / sqrt(1 + pow(hertz / corner, 4));
}

// Adds a whole number of cycles, so that the loop closes.
static void add_voice(Wave *loop, const Wave *cycle, double cycles, UnisonVoice voice) {
    double detuning = round(cycles * (exp2(fabs(voice.cents) / 1200) - 1));
    size_t step = (size_t)(cycles + copysign(detuning, voice.cents));
    size_t phase = (size_t)(voice.phase * LOOP_FRAMES);
    float left = (float)(voice.level * cos(voice.pan * M_PI / 2));
    float right = (float)(voice.level * sin(voice.pan * M_PI / 2));
    const size_t between = LOOP_FRAMES / CYCLE_FRAMES;
    for (size_t i = 0; i < LOOP_FRAMES; i++, phase = (phase + step) % LOOP_FRAMES) {
        float from = cycle->frames[phase / between];
        float to = cycle->frames[(phase / between + 1) % CYCLE_FRAMES];
        float level = from + (to - from) * (float)(int)(phase % between) / (float)between;
        loop->frames[2 * i] += left * level;
        loop->frames[2 * i + 1] += right * level;
    }
}

Wave unison_loop(const Unison *unison, double hertz) {
    double cycles =
        round(LOOP_FRAMES * hertz / fmin(fmax(110 * hertz, unison->least_rate), WAVE_RATE));
    Wave loop = wave_loop_new(LOOP_FRAMES, 2, LOOP_FRAMES * hertz / cycles);
    size_t harmonics = harmonics_below(loop.rate / 4, hertz);
    float levels[HARMONICS_MAX + 1];
    uint64_t seed = 900;
    for (size_t k = 1; k <= harmonics; k++)
        levels[k] = copysignf((float)unison->level(unison->recipe, k, hertz), wave_random(&seed));
    Wave cycle = make_cycle(levels, harmonics, CYCLE_FRAMES, hertz);
    for (size_t i = 0; i < unison->voice_count; i++)
        add_voice(&loop, &cycle, cycles, unison->voices[i]);
    free(cycle.frames);
    return loop;
}
