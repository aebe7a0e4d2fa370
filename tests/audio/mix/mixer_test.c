#include "support/near.h"
#include "support/notes.h"

// The widest kernels, built for any processor, so that their logic is tested on all.
#pragma GCC diagnostic ignored "-Wpsabi"
#define LANES 16
#include "audio/kernels/vector_kernels.h"
static const Kernels sixteen_lanes = VECTOR_KERNELS("sixteen lanes");

enum { FRAMES = 20000 };
typedef float Frames[FRAMES][2];
static Frames expected, actual;

static void render(MixerSettings settings, const Cue *cues, size_t count, size_t piece,
                   Frames out) {
    Mixer *mixer = mixer_new(settings);
    for (size_t i = 0; i < count; i++)
        assert_true(mixer_add(mixer, &cues[i]));
    for (size_t done = 0; done < FRAMES; done += piece)
        mixer_pull(mixer, out[done], MIN_OF(piece, FRAMES - done));
    mixer_free(mixer);
}

static void render_medley(MixerSettings settings, const Medley *medley, size_t piece, Frames out) {
    render(settings, medley->cues.items, medley->cues.count, piece, out);
}

static void assert_nulls(const char *name) {
    double signal = 0, error = 0;
    for (size_t n = 0; n < FRAMES; n++) {
        for (size_t side = 0; side < 2; side++) {
            signal += pow(expected[n][side], 2);
            error += pow(actual[n][side] - expected[n][side], 2);
        }
    }
    double decibels = 10 * log10(error / signal);
    print_message("%s: %.1f dB\n", name, decibels);
    assert_true(signal > 1 && decibels < -80);
}

TEST(vector_kernels_null_against_the_scalar_ones) {
    const Kernels *sets[8] = {&sixteen_lanes};
    size_t count = 1;
    for (; kernels_available(count - 1); count++)
        sets[count] = kernels_available(count - 1);
    assert_string_equal(sets[count - 1]->name, "scalar");
    Medley medley;
    medley_make(&medley, 1, 250, FRAMES, false);
    // With nothing before it to round differently, crush is exact.
    ControlSet controls = {0};
    controls_put(&controls, CONTROL_CRUSH, 3);
    controls_put(&controls, CONTROL_PAN, 0);
    Cue crushed;
    assert_true(test_note(&crushed, &medley.samples[2], 77, &controls));
    VEC_PUSH(medley.cues, crushed);
    MixerSettings settings = test_mixer_settings();
    for (size_t i = count; i-- > 0;) {
        settings.kernels = sets[i];
        render_medley(settings, &medley, FRAMES, i == count - 1 ? expected : actual);
        if (i < count - 1)
            assert_nulls(sets[i]->name);
    }
    medley_free(&medley);
}

TEST(the_frames_do_not_depend_on_block_size_or_threads) {
    Medley medley;
    medley_make(&medley, 2, 300, FRAMES, true);
    MixerSettings settings = test_mixer_settings();
    settings.limited = true;
    render_medley(settings, &medley, FRAMES, expected);
    const size_t ways[][2] = {{1, 1}, {37, 1}, {1000, 2}, {256, 4}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        settings.threads = ways[i][1];
        render_medley(settings, &medley, ways[i][0], actual);
        assert_memory_equal(actual, expected, sizeof actual);
    }
    medley_free(&medley);
}

TEST(stems_add_up_to_the_mix) {
    static Frames stem;
    Medley medley;
    medley_make(&medley, 3, 100, FRAMES, true);
    MixerSettings settings = test_mixer_settings();
    render_medley(settings, &medley, FRAMES, expected);
    memset(actual, 0, sizeof actual);
    for (settings.voice = 0; settings.voice < 3; settings.voice++) {
        render_medley(settings, &medley, FRAMES, stem);
        for (size_t n = 0; n < FRAMES; n++)
            for (size_t side = 0; side < 2; side++)
                actual[n][side] += stem[n][side];
    }
    assert_nulls("stems");
    medley_free(&medley);
}

TEST(no_value_of_any_control_spoils_the_output) {
    const double values[] = {NAN, INFINITY, -INFINITY, 1e300, -1e300, 1e-300, 0,    1,
                             -1,  0.999999, 2,         24000, 1e9,    1e-9,   3000, 0.5};
    Medley medley;
    medley_make(&medley, 4, 0, FRAMES, true);
    uint64_t seed = 4;
    while (medley.cues.count < 400) {
        ControlSet controls = {0};
        for (int i = 0; i < 6; i++) {
            ControlId id = (ControlId)random_below(&seed, CONTROL_COUNT);
            if (control_type(id) != CONTROL_TAKES_TEXT)
                controls_put(&controls, id, values[random_below(&seed, COUNT_OF(values))]);
        }
        Cue cue;
        if (test_note(&cue, medley_sound(&medley, &seed), random_below(&seed, FRAMES), &controls))
            VEC_PUSH(medley.cues, cue);
    }
    MixerSettings settings = test_mixer_settings();
    render_medley(settings, &medley, FRAMES, expected);
    settings.limited = true;
    render_medley(settings, &medley, FRAMES, actual);
    for (size_t n = 0; n < FRAMES; n++)
        for (size_t side = 0; side < 2; side++)
            assert_true(isfinite(expected[n][side]) && fabsf(actual[n][side]) < 1);
    medley_free(&medley);
}

static Cue steady_note(const Sample *sample, int64_t frame, double level, double pan) {
    ControlSet controls = {0};
    controls_put(&controls, CONTROL_AMP, level);
    controls_put(&controls, CONTROL_PAN, pan);
    Cue cue;
    assert_true(test_note(&cue, sample, frame, &controls));
    return cue;
}

// The full house plays on the left, but for one note on the right; then one more note comes.
static void render_past_the_limit(uint32_t voices) {
    Sample sample = test_constant(2 * FRAMES, 1);
    static Cue cues[NOTES_MAX + 1];
    for (uint32_t i = 0; i <= NOTES_MAX; i++) {
        cues[i] = steady_note(&sample, i < NOTES_MAX ? 0 : 1000, i == 7 ? 0.0005 : 0.001, i == 7);
        cues[i].voice = i == 7 ? voices : i % voices;
    }
    render(test_mixer_settings(), cues, COUNT_OF(cues), FRAMES, actual);
    test_sample_free(&sample);
}

TEST(past_the_limit_the_least_audible_note_fades_out) {
    render_past_the_limit(4);
    assert_near(actual[999][1], 0.0005, 1e-7);
    assert_near(actual[1120][1], 0.00025, 1e-6);
    assert_near(actual[1240][1], 0, 1e-9);
    assert_near(actual[2000][0], NOTES_MAX * 0.001, 1e-4);
}

TEST(a_voice_that_has_run_away_gives_up_its_own_notes) {
    render_past_the_limit(1);
    assert_near(actual[2000][1], 0.0005, 1e-7);
    assert_near(actual[2000][0], (NOTES_MAX - 1) * 0.001, 1e-4);
}

TEST(a_retraction_loses_nothing_and_doubles_nothing) {
    Sample sample = test_constant(100, 1);
    Mixer *mixer = mixer_new(test_mixer_settings());
    Cue nudged = steady_note(&sample, 5000, 0.125, 0);
    nudged.origin = 400;
    mixer_add(mixer, &nudged);
    for (int round = 0; round < 2; round++) {
        mixer_add(mixer, &(Cue){.kind = CUE_RETRACT, .frame = 500});
        for (int64_t frame = 500; frame < 4000; frame += 1000) {
            Cue cue = steady_note(&sample, frame, round == 0 ? 0.25 : 0.5, 0);
            mixer_add(mixer, &cue);
        }
        mixer_pull(mixer, actual[round * 2000], round == 0 ? 2000 : 4000);
    }
    const double heard[][2] = {{510, 0.25}, {1510, 0.25}, {2060, 0},
                               {2510, 0.5}, {3510, 0.5},  {5010, 0.125}};
    for (size_t i = 0; i < COUNT_OF(heard); i++)
        assert_near(actual[(size_t)heard[i][0]][0], heard[i][1], 1e-6);
    assert_int_equal(mixer_status(mixer).late, 2);
    assert_int_equal(mixer_status(mixer).silent_from, 5100);
    mixer_free(mixer);
    test_sample_free(&sample);
}

TEST(a_hush_fades_what_sounds_and_cancels_what_waits) {
    Sample sample = test_constant(FRAMES, 1);
    Cue cues[] = {steady_note(&sample, 0, 0.5, 0),
                  steady_note(&sample, 3000, 0.5, 0),
                  {.kind = CUE_HUSH, .frame = 1000},
                  steady_note(&sample, 5000, 0.25, 0),
                  {.kind = CUE_FADE_OUT, .frame = 6000, .fade_frames = 2000}};
    render(test_mixer_settings(), cues, COUNT_OF(cues), FRAMES, actual);
    const double heard[][2] = {{1000, 0.5},  {1480, 0.25},  {1960, 0}, {4000, 0},
                               {5500, 0.25}, {7000, 0.125}, {8000, 0}};
    for (size_t i = 0; i < COUNT_OF(heard); i++)
        assert_near(actual[(size_t)heard[i][0]][0], heard[i][1], 1e-5);
    test_sample_free(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_kernels_null_against_the_scalar_ones),
        cmocka_unit_test(the_frames_do_not_depend_on_block_size_or_threads),
        cmocka_unit_test(stems_add_up_to_the_mix),
        cmocka_unit_test(no_value_of_any_control_spoils_the_output),
        cmocka_unit_test(past_the_limit_the_least_audible_note_fades_out),
        cmocka_unit_test(a_voice_that_has_run_away_gives_up_its_own_notes),
        cmocka_unit_test(a_retraction_loses_nothing_and_doubles_nothing),
        cmocka_unit_test(a_hush_fades_what_sounds_and_cancels_what_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
