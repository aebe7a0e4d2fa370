#include "engine/value/store.h"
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

static size_t rows_read;

static void count_read(const SampleRead *reading, size_t channels, Row *rows, size_t first,
                       size_t count) {
    rows_read++;
    kernels_available(0)->read(reading, channels, rows, first, count);
}

TEST(working_ahead_gives_the_same_frames) {
    Medley medley;
    medley_make(&medley, 5, 300, FRAMES, true);
    MixerSettings settings = test_mixer_settings();
    settings.limited = true;
    render_medley(settings, &medley, FRAMES, expected);
    const size_t pieces[] = {16, 100, 250};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        Mixer *mixer = mixer_new(settings);
        for (size_t done = 0, until = 0; done < FRAMES; done += pieces[i]) {
            // Each cue comes as late as it may.
            size_t from = until;
            until = done + pieces[i] + mixer_reach(mixer) + BLOCK_FRAMES;
            VEC_EACH (cue, medley.cues)
                if (cue->frame >= (int64_t)from && cue->frame < (int64_t)until)
                    mixer_add(mixer, cue);
            mixer_pull(mixer, actual[done], pieces[i]);
            mixer_work_ahead(mixer);
        }
        assert_int_equal(mixer_status(mixer).late, 0);
        assert_memory_equal(actual, expected, sizeof actual);
        mixer_free(mixer);
    }
    medley_free(&medley);
}

TEST(small_pulls_do_like_shares_of_the_work) {
    enum { NOTES = 256, PULL = 64 };
    Kernels counting = *kernels_available(0);
    counting.read = count_read;
    MixerSettings settings = test_mixer_settings();
    settings.kernels = &counting;
    settings.limited = true;
    Mixer *mixer = mixer_new(settings);
    Sample sample = test_noise(FRAMES, 1, 44100, false);
    Cue cue;
    assert_true(test_note(&cue, &sample, 0, &(ControlSet){0}));
    for (size_t i = 0; i < NOTES; i++)
        mixer_add(mixer, &cue);
    for (size_t pull = 0; pull < 40; pull++) {
        rows_read = 0;
        mixer_pull(mixer, *actual, PULL);
        mixer_work_ahead(mixer);
        if (pull > 0)
            assert_int_equal(rows_read, NOTES * PULL / BLOCK_FRAMES);
    }
    mixer_free(mixer);
    test_sample_free(&sample);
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

// Sets about one control in `one_in` to an end of its range, or to its usual value or near it.
static void extreme_controls(ControlSet *controls, Store *words, uint64_t *seed, int one_in) {
    controls_clear(controls);
    for (ControlId id = 0; id < CONTROL_COUNT; id++) {
        const ControlInfo *info = &control_table[id];
        bool silences = id <= CONTROL_CUT || id == CONTROL_FREQ;
        if (info->type == CONTROL_TAKES_TEXT || random_below(seed, silences ? 12 : one_in) != 0)
            continue;
        const double values[] = {fmax(info->least, -1e300),
                                 fmin(info->most, 1e300),
                                 info->usual + 1e-30,
                                 info->usual + 0.3,
                                 1e-4,
                                 -90,
                                 40};
        controls_put(controls, id, values[random_below(seed, COUNT_OF(values))]);
    }
    controls_set(controls, CONTROL_VOWEL, store_string(words, one_in == 1 ? "a" : "none"));
    controls_set(controls, CONTROL_FTYPE,
                 store_string(words, control_words(CONTROL_FTYPE)[random_below(seed, 3)]));
}

TEST(no_mix_of_extremes_blows_up_or_sticks_even_as_they_move) {
    Medley medley;
    medley_make(&medley, 6, 0, FRAMES, true);
    Store *words = store_new(NULL);
    uint64_t seed = 6;
    for (int round = 0; round < 300; round++) {
        Mixer *mixer = mixer_new(test_mixer_settings());
        ControlSet controls;
        Onset onset = {
            .controls = &controls, .cps = 1, .seconds = 0.02, .id = 1, .pitch_moves = round % 2};
        const Sample *sample = medley_sound(&medley, &seed);
        for (int64_t frame = 30; frame < 2000; frame += GLIDE_FRAMES) {
            extreme_controls(&controls, words, &seed, 1 + round % 6);
            controls_remove(&controls, CONTROL_DELAY);
            controls_remove(&controls, CONTROL_ROOM);
            Cue cue = {CUE_GLIDE, .frame = frame, .id = 1, .tone = note_tone(&controls)};
            mixer_add(mixer, &cue);
            cue.kind = CUE_NOTE;
            if (note_make(&cue.note, &onset, sample, TEST_RATE)) {
                assert_true(cue.note.length <= NOTE_SECONDS_MAX * TEST_RATE);
                mixer_add(mixer, &cue);
            }
        }
        mixer_add(mixer, &(Cue){.kind = CUE_HUSH, .frame = 3000});
        mixer_pull(mixer, *actual, 4500);
        // Levels and resonances can multiply to a great deal, but to nothing like this.
        for (size_t n = 0; n < 4500; n++)
            if (!(fabsf(actual[n][0]) + fabsf(actual[n][1]) < 1e12F))
                fail_msg("round %d has %g at frame %zu", round, actual[n][0], n);
        assert_int_equal(mixer_status(mixer).notes, 0);
        mixer_free(mixer);
    }
    store_free(words);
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
        cmocka_unit_test(working_ahead_gives_the_same_frames),
        cmocka_unit_test(small_pulls_do_like_shares_of_the_work),
        cmocka_unit_test(stems_add_up_to_the_mix),
        cmocka_unit_test(no_value_of_any_control_spoils_the_output),
        cmocka_unit_test(no_mix_of_extremes_blows_up_or_sticks_even_as_they_move),
        cmocka_unit_test(past_the_limit_the_least_audible_note_fades_out),
        cmocka_unit_test(a_voice_that_has_run_away_gives_up_its_own_notes),
        cmocka_unit_test(a_retraction_loses_nothing_and_doubles_nothing),
        cmocka_unit_test(a_hush_fades_what_sounds_and_cancels_what_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
