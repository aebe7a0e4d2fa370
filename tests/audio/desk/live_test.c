// The desk under edits, knobs, seeks and pauses, and the render of the same set's log.
#include "engine/base/arena.h"
#include "io/files/sound_decoder.h"
#include "library/petrichor.h"
#include "support/near.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RATE = 48000, PULL_FRAMES = 480 };

#define HEAD "!samples 'built-in'\n!cps 1\n!quantize 0\n"
#define DRONE "play drone = note(-12).s('sine').slow(64)\n"
#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

static PetrichorPiece *piece;
static PetrichorPerformance *performance;
static VEC(float) heard;

static void start(const char *text) {
    piece = petrichor_load(NULL, text, NULL, NULL);
    assert_non_null(piece);
    performance = petrichor_perform(piece, RATE, PETRICHOR_LOGGED | PETRICHOR_OFFLINE, NULL);
}

static bool pull(void) {
    float frames[2 * PULL_FRAMES];
    bool playing = petrichor_advance(performance, NULL);
    petrichor_pull(performance, frames, PULL_FRAMES);
    VEC_APPEND(heard, frames, COUNT_OF(frames));
    return playing;
}

// Returns the peak of the last pull.
static double send_and_play(const char *const *words, const char *text, int pulls) {
    assert_true(petrichor_send(performance, words, text, NULL));
    while (pulls-- > 0)
        pull();
    double peak = 0;
    for (size_t i = heard.count - 2 * (size_t)PULL_FRAMES; i < heard.count; i++)
        peak = fmax(peak, fabsf(heard.items[i]));
    return peak;
}

static void render_log(const char *log, const char *out) {
    extern char **environ;
    const char *words[] = {getenv("PETRICHOR"), "render", log, "-o", out,
                           "--format",          "float",  NULL};
    pid_t child;
    int status;
    assert_non_null(words[0]);
    assert_int_equal(posix_spawn(&child, words[0], NULL, NULL, (char **)words, environ), 0);
    assert_true(waitpid(child, &status, 0) == child && status == 0);
}

static void finish_and_compare_with_log(void) {
    send_and_play(WORDS("quit"), NULL, 1);
    while (pull())
        ;
    Arena arena = {0};
    char *folder = mkdtemp(arena_format(&arena, "/tmp/petrichor-desk-XXXXXX"));
    char *log = arena_format(&arena, "%s/a.log", folder), *text = petrichor_log(performance);
    char *out = arena_format(&arena, "%s/b.wav", folder);
    FILE *file = fopen(log, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
    render_log(log, out);
    SoundHeader header;
    void *sound = sound_file_decoder.open(out, &header, &(Failure){0});
    float *rendered = NEW(float, heard.count);
    size_t count = 2 * sound_file_decoder.read(sound, rendered, heard.count / 2);
    assert_true(count > heard.count * 9 / 10);
    for (size_t i = 0; i < count; i++)
        if (fabsf(rendered[i] - heard.items[i]) > 1e-6F)
            fail_msg("frame %zu was %g, and renders as %g", i / 2, heard.items[i], rendered[i]);
    sound_file_decoder.close(sound);
    assert_true(remove(log) == 0 && remove(out) == 0 && rmdir(folder) == 0);
    free(rendered);
    free(text);
    arena_free(&arena);
    petrichor_performance_free(performance);
    petrichor_free(piece);
    VEC_FREE(heard);
}

TEST(edits_and_knobs_change_a_held_note_without_a_click) {
    start(HEAD DRONE);
    double plain = send_and_play(WORDS("status"), NULL, 60);
    size_t settled = heard.count;
    static const struct {
        const char *text;
        double level;
    } edits[] = {
        {HEAD DRONE "mix drone = fader(0.5)", 0.5},
        // The voice is now the second, and its strip must stay with it.
        {HEAD "play other = silence\n" DRONE "mix drone = fader(0.5)\nmix other = fader(0)", 0.5},
        {HEAD DRONE "mix orbit 0 = fader(0.25)", 0.25},
        {HEAD DRONE "mix master = fader(2)", 2},
        {HEAD DRONE, 1},
        {HEAD DRONE "mix drone = fader(cc(1))", 0},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_near(send_and_play(WORDS("eval"), edits[i].text, 30) / plain, edits[i].level, 0.002);
    assert_near(send_and_play(WORDS("knob", "1", "0.75"), NULL, 30) / plain, 0.75, 0.002);
    // A voice that is taken away stays behind its fader.
    assert_near(send_and_play(WORDS("eval"), HEAD "play other = silence", 30) / plain, 0.75, 0.002);
    for (size_t i = settled; i < heard.count; i++)
        assert_near(heard.items[i] - 2 * heard.items[i - 2] + heard.items[i - 4], 0, plain / 200);
    finish_and_compare_with_log();
}

TEST(a_long_set_with_ever_new_voices_renders_as_it_was_played) {
    Arena arena = {0};
    start(HEAD "play v = s(\"hh*8\")\nmix master = djf(sine)");
    const char *const *commands[] = {
        WORDS("status"),      WORDS("knob", "1", "0.3"), WORDS("pause"), WORDS("resume"),
        WORDS("seek", "7/3"), WORDS("cps", "1.3"),       WORDS("hush"),  WORDS("unmute")};
    // More voices in all than there are strips or channels.
    for (int i = 0; i < 56; i++) {
        const char *text = arena_format(
            &arena,
            HEAD "play k%d = s(\"hh*8\")\nplay v%d = s(\"rim*12\").delay(0.2).eqhigh(\"6 -6\")\n"
                 "mix v%d = sidechain('k%d').fader(saw.fast(3))\nmix %s = drive(cc(1)).djf(tri)",
            i, i, i, i, i % 3 ? "master" : "orbit 0");
        send_and_play(WORDS("eval"), text, 1 + i % 7);
        send_and_play(commands[(size_t)i % COUNT_OF(commands)], NULL, 1 + i % 5);
    }
    double open = send_and_play(WORDS("eval"), HEAD DRONE "mix drone = fader(1)", 200);
    assert_true(send_and_play(WORDS("seek", "0"), NULL, 30) > 10 * open);
    assert_true(send_and_play(WORDS("eval"), HEAD DRONE "mix drone = fader(0)", 30) < 1e-4);
    finish_and_compare_with_log();
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_and_knobs_change_a_held_note_without_a_click),
        cmocka_unit_test(a_long_set_with_ever_new_voices_renders_as_it_was_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
