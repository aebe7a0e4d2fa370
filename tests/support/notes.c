#include "support/notes.h"

#include "audio/banks/wavetable.h"
#include "engine/value/store.h"
#include "support/unit.h"

static float *frames_for(Sample *sample, uint32_t frames, uint32_t channels, double rate) {
    float *start =
        NEW(float, (frames + 2 * SAMPLE_GUARD_FRAMES) * channels) + SAMPLE_GUARD_FRAMES * channels;
    *sample = (Sample){.frames = start, .frame_count = frames, .channels = channels, .rate = rate};
    return start;
}

Sample test_noise(uint32_t frames, uint32_t channels, double rate, bool endless) {
    Sample sample;
    float *values = frames_for(&sample, frames, channels, rate);
    uint64_t seed = frames;
    for (size_t i = 0; i < frames * channels; i++)
        values[i] = (float)random_below(&seed, 2001) / 1000 - 1;
    size_t guard = SAMPLE_GUARD_FRAMES * channels;
    if (endless) {
        memcpy(values - guard, values + frames * channels - guard, guard * sizeof(float));
        memcpy(values + frames * channels, values, guard * sizeof(float));
    }
    sample.endless = endless;
    return sample;
}

Sample test_constant(uint32_t frames, float level) {
    Sample sample;
    float *values = frames_for(&sample, frames, 1, TEST_RATE);
    for (size_t i = 0; i < frames; i++)
        values[i] = level;
    return sample;
}

void test_sample_free(Sample *sample) {
    free((float *)sample->frames - SAMPLE_GUARD_FRAMES * sample->channels);
}

bool test_note(Cue *cue, const Sample *sample, int64_t frame, const ControlSet *controls) {
    Onset onset = {.controls = controls, .cps = 0.5, .seconds = 0.1};
    *cue = (Cue){.kind = CUE_NOTE, .frame = frame, .origin = frame};
    return note_make(&cue->note, &onset, sample, TEST_RATE);
}

static void random_controls(ControlSet *controls, Store *words, uint64_t *seed, bool crush) {
    static const struct {
        ControlId id;
        int one_in;
        double least, most;
    } choices[] = {
        {CONTROL_SPEED, 2, 0.6, 1.5},    {CONTROL_SPEED, 4, -3, 3},
        {CONTROL_BEGIN, 4, 0, 1},        {CONTROL_END, 4, 0, 1},
        {CONTROL_ACCELERATE, 5, -3, 2},  {CONTROL_LOOP, 5, 0, 3},
        {CONTROL_PAN, 1, 0, 1},          {CONTROL_ATTACK, 3, 0, 0.02},
        {CONTROL_RELEASE, 3, 0, 0.2},    {CONTROL_CURVE, 3, -6, 6},
        {CONTROL_CUTOFF, 2, 20, 9000},   {CONTROL_RESONANCE, 2, 0, 0.5},
        {CONTROL_HCUTOFF, 4, 20, 3000},  {CONTROL_BANDF, 5, 100, 4000},
        {CONTROL_BANDQ, 2, 1, 9},        {CONTROL_SHAPE, 5, 0, 0.8},
        {CONTROL_CRUSH, 5, 2, 9},        {CONTROL_COARSE, 6, 1, 12},
        {CONTROL_TREMOLORATE, 5, 1, 40}, {CONTROL_PHASERRATE, 6, 0.2, 9},
        {CONTROL_CUT, 6, -2, 2},         {CONTROL_ORBIT, 2, 0, 3},
        {CONTROL_DELAY, 5, 0, 1},        {CONTROL_DELAYTIME, 1, 0.01, 0.05},
        {CONTROL_ROOM, 5, 0, 1},         {CONTROL_DUCK, 20, 0, 3},
        {CONTROL_SIZE, 1, 0, 1},         {CONTROL_DELAYFEEDBACK, 1, 0, 0.7},
        {CONTROL_DECAY, 4, 0, 0.1},      {CONTROL_SUSTAINLEVEL, 4, 0, 1},
        {CONTROL_LOOPEND, 9, 0, 1},      {CONTROL_LPENV, 3, -3, 4},
        {CONTROL_LPDECAY, 3, 0, 0.05},   {CONTROL_HPENV, 3, -2, 3},
        {CONTROL_BPENV, 3, -2, 3},       {CONTROL_DRIVE, 2, 0, 2},
        {CONTROL_DJF, 9, 0, 1},          {CONTROL_PENV, 7, -12, 12},
        {CONTROL_PCURVE, 2, 0, 2},       {CONTROL_VIB, 7, 1, 30},
        {CONTROL_GLIDE, 7, 0, 0.05},     {CONTROL_MONO, 5, 0, 2},
        {CONTROL_FM, 5, 0, 3},           {CONTROL_FMH, 2, 0.5, 4},
        {CONTROL_FMDECAY, 2, 0, 0.1},    {CONTROL_PWRATE, 2, 1, 20},
        {CONTROL_UNISON, 3, 1, 8},       {CONTROL_SPREAD, 2, 0, 1},
        {CONTROL_WTENV, 2, 0, 1},        {CONTROL_DISTORT, 9, 0, 2},
        {CONTROL_TRIODE, 12, 0, 2},      {CONTROL_KRUSH, 12, 0, 2},
        {CONTROL_SQUIZ, 12, 1, 4},       {CONTROL_RING, 12, 0, 1},
        {CONTROL_NOTE, 2, -24, 12},
    };
    controls_clear(controls);
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (random_below(seed, choices[i].one_in) == 0 &&
            (crush || (choices[i].id != CONTROL_CRUSH && choices[i].id != CONTROL_SQUIZ)))
            controls_put(controls, choices[i].id,
                         choices[i].least + (choices[i].most - choices[i].least) *
                                                random_below(seed, 1000) / 1000);
    if (random_below(seed, 8) == 0)
        controls_set(controls, CONTROL_VOWEL,
                     store_string(words, (char[]){"aeiou"[random_below(seed, 5)], 0}));
    controls_set(controls, CONTROL_FTYPE,
                 store_string(words, control_words(CONTROL_FTYPE)[random_below(seed, 3)]));
}

const Sample *medley_sound(const Medley *medley, uint64_t *seed) {
    size_t index =
        (size_t)random_below(seed, COUNT_OF(medley->samples) + COUNT_OF(medley->oscillators));
    return index < COUNT_OF(medley->samples)
               ? &medley->samples[index]
               : medley->oscillators[index - COUNT_OF(medley->samples)];
}

void medley_make(Medley *medley, uint64_t seed, int notes, int frames, bool crush) {
    *medley = (Medley){{test_noise(6000, 1, 44100, false), test_noise(5000, 2, 44100, false),
                        test_noise(3000, 1, TEST_RATE, false), test_noise(64, 1, 16000, true)},
                       .cues = {0}};
    const char *names[] = {"sine", "square", "pulse", "supersaw", "wt_basic"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        medley->oscillators[i] = wavetable_from_kit(kit_find(names[i]));
    Store *words = store_new(NULL);
    for (uint64_t id = 1; medley->cues.count < (size_t)notes; id++) {
        ControlSet controls;
        random_controls(&controls, words, &seed, crush);
        Cue cue;
        if (!test_note(&cue, medley_sound(medley, &seed), random_below(&seed, frames), &controls))
            continue;
        cue.id = id;
        cue.voice = (uint32_t)random_below(&seed, 3);
        VEC_PUSH(medley->cues, cue);
        random_controls(&controls, words, &seed, crush);
        if (random_below(&seed, 4) == 0)
            VEC_PUSH(medley->cues, (Cue){CUE_GLIDE, cue.voice, cue.frame + GLIDE_FRAMES, .id = id,
                                         .tone = note_tone(&controls)});
    }
    store_free(words);
}

void medley_free(Medley *medley) {
    for (size_t i = 0; i < COUNT_OF(medley->samples); i++)
        test_sample_free(&medley->samples[i]);
    for (size_t i = 0; i < COUNT_OF(medley->oscillators); i++)
        free(medley->oscillators[i]);
    VEC_FREE(medley->cues);
}

MixerSettings test_mixer_settings(void) {
    return (MixerSettings){.rate = TEST_RATE,
                           .kernels = kernels_available(0),
                           .threads = 1,
                           .cue_capacity = 8192,
                           .voice = EVERY_VOICE};
}
