#include "support/notes.h"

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

static void random_controls(ControlSet *controls, uint64_t *seed, bool crush) {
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
    };
    controls_clear(controls);
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (random_below(seed, choices[i].one_in) == 0 && (crush || choices[i].id != CONTROL_CRUSH))
            controls_put(controls, choices[i].id,
                         choices[i].least + (choices[i].most - choices[i].least) *
                                                random_below(seed, 1000) / 1000);
}

void medley_make(Medley *medley, uint64_t seed, int notes, int frames, bool crush) {
    *medley = (Medley){{test_noise(6000, 1, 44100, false), test_noise(5000, 2, 44100, false),
                        test_noise(3000, 1, TEST_RATE, false), test_noise(64, 1, 16000, true)},
                       .cues = {0}};
    for (uint64_t id = 1; medley->cues.count < (size_t)notes; id++) {
        ControlSet controls;
        random_controls(&controls, &seed, crush);
        Cue cue;
        if (!test_note(&cue, &medley->samples[random_below(&seed, 4)], random_below(&seed, frames),
                       &controls))
            continue;
        cue.id = id;
        cue.voice = (uint32_t)random_below(&seed, 3);
        if (random_below(&seed, 8) == 0) {
            cue.note.vowel = random_below(&seed, 5);
            cue.note.stages |= 1U << STAGE_VOWEL;
        }
        VEC_PUSH(medley->cues, cue);
        random_controls(&controls, &seed, crush);
        if (random_below(&seed, 4) == 0)
            VEC_PUSH(medley->cues, (Cue){CUE_GLIDE, cue.voice, cue.frame + GLIDE_FRAMES, .id = id,
                                         .tone = note_tone(&controls)});
    }
}

void medley_free(Medley *medley) {
    for (size_t i = 0; i < COUNT_OF(medley->samples); i++)
        test_sample_free(&medley->samples[i]);
    VEC_FREE(medley->cues);
}

MixerSettings test_mixer_settings(void) {
    return (MixerSettings){.rate = TEST_RATE,
                           .kernels = kernels_available(0),
                           .threads = 1,
                           .cue_capacity = 8192,
                           .voice = EVERY_VOICE};
}
