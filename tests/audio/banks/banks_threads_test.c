#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for nftw
#include "audio/banks/banks.h"
#include "engine/base/arena.h"
#include "engine/base/hash.h"
#include "io/files/sound_decoder.h"
#include "support/near.h"
#include "system/file.h"

#include <ftw.h>
#include <math.h>
#include <sndfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WAV = SF_FORMAT_WAV | SF_FORMAT_PCM_16, FLAC = SF_FORMAT_FLAC | SF_FORMAT_PCM_16 };

static Arena arena;
static char *root;
static Banks *banks;

static int set_up(void **unused) {
    (void)unused;
    setenv("PETRICHOR_DIRT_SAMPLES", "", 1);
    root = mkdtemp(arena_format(&arena, "/tmp/petrichor-banks-XXXXXX"));
    return root == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int tear_down(void **unused) {
    (void)unused;
    banks_close(banks);
    banks = NULL;
    int result = nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&arena);
    return result;
}

// Makes the folders on the way to it.
static const char *path_of(const char *name) {
    char *path = arena_format(&arena, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));)
        mkdir(arena_format(&arena, "%.*s", (int)(slash - path), path), 0700);
    return path;
}

// Files are told apart by their lengths. Channel c holds (c + 1) / 8 throughout.
static void write_sound(const char *name, int format, int rate, int channels, int frames) {
    SF_INFO info = {.samplerate = rate, .channels = channels, .format = format};
    SNDFILE *file = sf_open(path_of(name), SFM_WRITE, &info);
    assert_non_null(file);
    for (int i = 0; i < frames; i++)
        sf_writef_float(file, (const float[]){0.125F, 0.25F, 0.375F, 0.5F}, 1);
    sf_close(file);
}

static void write_wav(const char *name, int frames) {
    write_sound(name, WAV, 44100, 1, frames);
}

static void write_text(const char *name, const char *text) {
    FILE *file = fopen(path_of(name), "w");
    fputs(text, file);
    fclose(file);
}

static void open_folders(const char *first, const char *second) {
    const char *folders[] = {path_of(first), second ? path_of(second) : NULL};
    Failure failure = {0};
    banks_close(banks);
    banks = banks_open(folders, second ? 2 : 1, &sound_file_decoder, &failure);
    assert_non_null(banks);
}

static const Sample *load(const char *name, double n) {
    const Sample *sample;
    assert_int_equal(banks_load(banks, (SoundRequest){name, n, .note = 0}, &sample), SOUND_READY);
    return sample;
}

static SoundStatus status_of(const char *name) {
    const Sample *sample;
    return banks_load(banks, (SoundRequest){.name = name}, &sample);
}

TEST(files_are_indexed_by_their_bytes_and_n_wraps) {
    const char *names[] = {"10.wav", "2.wav", "B.wav", "_x.wav", "a b#%.wav", "c.WAV", "é.wav"};
    for (int i = 0; i < 7; i++)
        write_wav(arena_format(&arena, "x/%s", names[i]), 100 + i);
    write_wav("x/.hidden.wav", 1);
    write_wav("x/0.wav.ews", 2);
    write_wav("x/0/deeper.wav", 3);
    write_sound("x/1.flac", FLAC, 44100, 1, 4);
    open_folders("", NULL);
    for (int i = 0; i < 7; i++)
        assert_int_equal(load("x", i)->frame_count, 100 + i);
    const double wraps[][2] = {{7, 0},    {-1, 6},  {2.9, 2}, {-0.5, 0},
                               {-8.5, 6}, {NAN, 0}, {7e15, 0}};
    for (size_t i = 0; i < COUNT_OF(wraps); i++)
        assert_ptr_equal(load("x", wraps[i][0]), load("x", wraps[i][1]));
    assert_int_equal(load("X", 2)->frame_count, 102);
    assert_int_equal(load("x_0", 0)->frame_count, 3);
}

TEST(broken_files_take_no_index_and_are_named_once) {
    write_text("x/a.wav", "");
    write_text("x/b.wav", "these are only words");
    write_wav("x/c.wav", 0);
    mkfifo(path_of("x/d.wav"), 0600);
    write_wav("x/e.wav", 1000);
    assert_int_equal(truncate(path_of("x/e.wav"), 44 + 2 * 300 + 1), 0);
    write_text("bad/a.wav", "");
    open_folders("", NULL);
    assert_int_equal(load("x", 0)->frame_count, 300);
    assert_ptr_equal(load("x", 1), load("x", 0));
    Text warning = {0};
    for (int file = 'a'; file <= 'd'; file++) {
        assert_true(banks_next_warning(banks, &warning));
        assert_non_null(strstr(warning.items, arena_format(&arena, "x/%c.wav", file)));
    }
    assert_false(banks_next_warning(banks, &warning));
    assert_int_equal(status_of("bad"), SOUND_BROKEN);
    VEC_FREE(warning);
}

TEST(every_encoding_loads_at_its_own_rate_between_silent_guards) {
    static const struct {
        const char *file;
        int format, rate, channels;
    } cases[] = {{"a/x.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 11025, 1},
                 {"b/x.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_24, 44101, 2},
                 {"c/x.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_32, 96000, 4},
                 {"d/x.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, 48000, 2},
                 {"e/x.AIFF", SF_FORMAT_AIFF | SF_FORMAT_PCM_16, 22254, 1},
                 {"f/x.flac", FLAC, 32000, 2},
                 {"g/x.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44100, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        write_sound(cases[i].file, cases[i].format, cases[i].rate, cases[i].channels, 9000);
    open_folders("", NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Sample *sample = load((char[]){cases[i].file[0], 0}, 0);
        int channels = MIN_OF(cases[i].channels, 2);
        assert_true(sample->rate == cases[i].rate && sample->frame_count == 9000);
        assert_int_equal(sample->channels, channels);
        assert_near(sample->frames[4001 * channels - 1], channels / 8.0, 0.02);
        for (int guard = 0; guard < SAMPLE_GUARD_FRAMES * channels; guard++)
            assert_true(sample->frames[-1 - guard] == 0 &&
                        sample->frames[9000 * channels + guard] == 0);
    }
}

TEST(loose_files_are_banks_singly_and_together) {
    write_sound("found/door.flac", FLAC, 44100, 1, 10);
    write_sound("found/door.slam.flac", FLAC, 44100, 1, 20);
    open_folders("found/", NULL);
    assert_int_equal(load("door", 1)->frame_count, 10);
    assert_int_equal(load("door.slam", 0)->frame_count, 20);
    assert_int_equal(load("found", 1)->frame_count, 20);
}

TEST(folders_come_first_then_an_installed_dirt_then_the_kit) {
    write_wav("first/bd/a.wav", 1);
    write_text("first/sd/notes.txt", "no sounds here");
    write_wav("second/bd/a.wav", 2);
    write_wav("second/sd/a.wav", 3);
    write_wav("data/SuperCollider/downloaded-quarks/Dirt-Samples/sd/a.wav", 4);
    write_wav("data/SuperCollider/downloaded-quarks/Dirt-Samples/hh/a.wav", 5);
    unsetenv("PETRICHOR_DIRT_SAMPLES");
    setenv("XDG_DATA_HOME", path_of("data"), 1);
    open_folders("first", "second");
    assert_int_equal(load("bd", 0)->frame_count, 1);
    assert_int_equal(load("sd", 0)->frame_count, 3);
    assert_int_equal(load("hh", 0)->frame_count, 5);
    assert_true(load("cp", 0)->frame_count > 1000);
}

TEST(an_oscillator_takes_n_as_pitch_and_a_loop_goes_on_through_its_guards) {
    open_folders("", NULL);
    const Sample *saw = load("saw", 24), *same;
    banks_load(banks, (SoundRequest){"saw", 0, .note = 24}, &same);
    assert_ptr_equal(saw, same);
    assert_true(saw->endless && saw->n_is_pitch && !load("pad", 0)->n_is_pitch);
    size_t guard = SAMPLE_GUARD_FRAMES * sizeof(float);
    const Sample *noise = load("noise", 0);
    assert_memory_equal(noise->frames + noise->frame_count, noise->frames, guard);
    assert_memory_equal(noise->frames - SAMPLE_GUARD_FRAMES,
                        noise->frames + noise->frame_count - SAMPLE_GUARD_FRAMES, guard);
}

static SoundStatus await(SoundRequest request, const Sample **sample) {
    SoundStatus status;
    for (int tries = 0; (status = banks_request(banks, request, sample)) == SOUND_LOADING;
         tries++) {
        assert_true(tries < 30000);
        usleep(1000);
    }
    return status;
}

TEST(the_loader_thread_fetches_what_is_requested) {
    for (int i = 0; i < 20; i++)
        write_wav(arena_format(&arena, "door/%02d.wav", i), 100 + i);
    open_folders("", NULL);
    const Sample *sample;
    assert_int_equal(banks_request(banks, (SoundRequest){"door", 3, .note = 0}, &sample),
                     SOUND_LOADING);
    for (int i = 0; i < 20; i++) {
        banks_request(banks, (SoundRequest){"door", 19 - i, .note = 0}, &sample);
        assert_int_equal(load("door", i)->frame_count, 100 + i);
    }
    assert_int_equal(await((SoundRequest){"hh", 1, .note = 0}, &sample), SOUND_READY);
    assert_ptr_equal(sample, load("hh", 1));
    assert_int_equal(await((SoundRequest){"dorr", 0, .note = 0}, &sample), SOUND_UNKNOWN);
    Text message = {0};
    banks_explain_unknown(banks, "dorr", &message);
    assert_string_equal(message.items, "there is no sound named 'dorr'; did you mean 'door'?");
    VEC_FREE(message);
    banks_request(banks, (SoundRequest){"cr", 0, .note = 0},
                  &sample); // still loading when it closes
}

TEST(a_bank_that_is_added_while_playing_is_found) {
    open_folders("here/", NULL);
    const Sample *sample;
    SoundRequest request = {.name = "late"};
    assert_int_equal(await(request, &sample), SOUND_UNKNOWN);
    write_wav("there/a.wav", 123);
    assert_int_equal(rename(path_of("there"), path_of("here/late")), 0);
    for (int tries = 0; await(request, &sample) != SOUND_READY; tries++) {
        assert_true(tries < 3000);
        usleep(10000);
    }
    assert_int_equal(sample->frame_count, 123);
}

TEST(a_file_that_is_saved_again_is_read_again_and_the_old_sound_stays_valid) {
    write_wav("x/a.wav", 100);
    open_folders("", NULL);
    const Sample *old = load("x", 0), *sample;
    assert_string_equal(old->path, path_of("x/a.wav"));
    write_wav("x/a.wav", 200);
    for (int tries = 0; await((SoundRequest){.name = "x"}, &sample), sample == old; tries++) {
        assert_true(tries < 3000);
        usleep(10000);
    }
    assert_int_equal(sample->frame_count, 200);
    assert_true(old->frames[99] == 0.125F && old->hash != sample->hash);
}

TEST(a_file_can_be_loaded_by_its_path_and_has_the_hash_of_its_bytes) {
    write_wav("elsewhere/a.wav", 100000);
    open_folders("here/", NULL);
    const Sample *sample, *again;
    const char *path = path_of("elsewhere/a.wav");
    assert_int_equal(banks_load_file(banks, path, 12, &sample), SOUND_READY);
    banks_load_file(banks, path, 12, &again);
    assert_ptr_equal(sample, again);
    assert_true(sample->rate == 22050);
    Text bytes = {0};
    assert_true(file_read(path, &bytes, &(Failure){0}));
    assert_true(sample->hash == hash_bytes(bytes.items, bytes.count));
    VEC_FREE(bytes);
    assert_int_equal(banks_load_file(banks, path_of("gone.wav"), 0, &sample), SOUND_BROKEN);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(files_are_indexed_by_their_bytes_and_n_wraps),
        IN_FOLDER(broken_files_take_no_index_and_are_named_once),
        IN_FOLDER(every_encoding_loads_at_its_own_rate_between_silent_guards),
        IN_FOLDER(loose_files_are_banks_singly_and_together),
        IN_FOLDER(folders_come_first_then_an_installed_dirt_then_the_kit),
        IN_FOLDER(an_oscillator_takes_n_as_pitch_and_a_loop_goes_on_through_its_guards),
        IN_FOLDER(the_loader_thread_fetches_what_is_requested),
        IN_FOLDER(a_bank_that_is_added_while_playing_is_found),
        IN_FOLDER(a_file_that_is_saved_again_is_read_again_and_the_old_sound_stays_valid),
        IN_FOLDER(a_file_can_be_loaded_by_its_path_and_has_the_hash_of_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
