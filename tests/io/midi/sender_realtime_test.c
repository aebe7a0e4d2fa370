// Plays into a JACK server of its own, and listens through a port of ours and through JACK's dump.
#include "io/midi/port.h"
#include "io/midi/sender.h"
#include "io/quiet.h"
#include "support/unit.h"
#include "system/clock.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { RATE = 48000, TRIES = 200, TRY_MICROSECONDS = 50000 };

static pid_t server;

// Its standard output goes to `output`, if that is given.
static pid_t start(char *const command[], FILE *output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output ? fileno(output) : STDERR_FILENO,
                                     STDOUT_FILENO);
    pid_t child = 0;
    int saved = quiet_begin();
    int error = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    quiet_end(saved);
    posix_spawn_file_actions_destroy(&actions);
    return error ? 0 : child;
}

static void stop(pid_t child) {
    kill(child, SIGINT);
    waitpid(child, NULL, 0);
}

// The monitor's port is listed a moment before it will take a connection.
static void connect_to_monitor(void) {
    int status = 1;
    for (int i = 0; i < TRIES && status != 0; i++) {
        usleep(TRY_MICROSECONDS);
        waitpid(start((char *[]){"jack_connect", "petrichor-out:midi", "midi-monitor:input", NULL},
                      NULL),
                &status, 0);
    }
    assert_int_equal(status, 0);
}

static MidiSender *open_when_there(const char *port) {
    MidiSender *output = NULL;
    for (int i = 0; i < TRIES && !(output = midi_sender_open(port, &(Failure){0})); i++)
        usleep(TRY_MICROSECONDS);
    assert_non_null(output);
    usleep(2 * TRY_MICROSECONDS); // a connection takes effect on a later period
    return output;
}

static int64_t frame_at(double time) {
    return (int64_t)(time * RATE);
}

static void play(MidiSender *output, int key, double time, double length) {
    MidiEvent note = {.channel = 2, key, .velocity = 100, MIDI_NONE, .length = length};
    assert_true(midi_sender_play(output, &note, frame_at(time), time));
}

// Reads without moving the file's position, which its writer shares.
static void wait_for_lines(FILE *file, int wanted) {
    int lines = 0;
    off_t offset = 0;
    for (int i = 0; i < TRIES && lines < wanted; i++) {
        usleep(TRY_MICROSECONDS);
        for (char byte; pread(fileno(file), &byte, 1, offset) == 1; offset++)
            lines += byte == '\n';
    }
}

// As "+60 -60 74=9 ".
static void assert_heard(MidiPort *input, const char *expected) {
    Text heard = {0};
    for (int i = 0; i < TRIES && heard.count < strlen(expected); i++) {
        usleep(TRY_MICROSECONDS);
        for (MidiInput got; midi_port_poll(input, &got);) {
            assert_int_equal(got.channel, 2);
            if (got.gesture == MIDI_KNOB)
                text_format(&heard, "%d=%d ", got.number, got.value);
            else
                text_format(&heard, "%c%d ", got.gesture == MIDI_KEY_DOWN ? '+' : '-', got.number);
        }
    }
    assert_string_equal(text_string(&heard), expected);
    VEC_FREE(heard);
}

TEST(no_note_hangs_on_an_overlap_an_edit_a_hush_or_quitting) {
    MidiPort *input = midi_port_open(MIDI_INPUT, "jack:", &(Failure){0});
    assert_non_null(input);
    MidiSender *output = open_when_there("JACK:Petrichor-In");

    double now = monotonic_seconds() + 0.5;
    play(output, 60, now + 0.02, 0.01);
    play(output, 60, now, 0.06);
    play(output, 60, now, 0.03);
    MidiEvent knob = {.channel = 2, .key = MIDI_NONE, .controller = 74, .value = 9, .shift = 0.04};
    midi_sender_play(output, &knob, frame_at(now), now);
    assert_heard(input, "+60 -60 +60 74=9 -60 ");

    now = monotonic_seconds() + 0.5;
    play(output, 61, now - 0.0001, 0.01);
    play(output, 62, now, 0.01);
    midi_sender_cancel(output, frame_at(now));
    assert_heard(input, "+61 -61 ");

    play(output, 63, monotonic_seconds(), 100);
    assert_heard(input, "+63 ");
    play(output, 64, monotonic_seconds() + 0.4, 100);
    midi_sender_hush(output);
    play(output, 65, monotonic_seconds() + 0.5, 100);
    assert_heard(input, "-63 +65 ");

    midi_sender_close(output);
    assert_heard(input, "-65 ");
    midi_port_close(input);
}

TEST(the_clock_starts_on_a_downbeat_and_notes_fall_on_its_pulses) {
    FILE *dump = tmpfile();
    pid_t monitor = start((char *[]){"jack_midi_dump", "-a", NULL}, dump);
    assert_true(monitor > 0);
    MidiSender *output = open_when_there("jack:");
    connect_to_monitor();
    double zero = monotonic_seconds() + 0.5, cps = 1;
    midi_sender_clock(output, (Span){rat_make(-1, 8), rat_make(1, 7)}, zero - 0.125 / cps, cps);
    // These spans double a pulse and lose another.
    midi_sender_clock(output, (Span){rat_make(13, 96), rat_make(30, 96)}, zero + 13.0 / 96 / cps,
                      cps);
    midi_sender_clock(output, (Span){rat_make(31, 96), RAT_ONE}, zero + 31.0 / 96 / cps, cps);
    midi_sender_clock(output, (Span){RAT_ONE, rat_int(2)}, zero + 1 / cps, cps);
    midi_sender_cancel_clock(output, RAT_ONE);
    play(output, 60, zero + 0.505 / cps, 0.02);
    wait_for_lines(dump, 111);
    midi_sender_close(output);
    wait_for_lines(dump, 112);
    stop(monitor);

    Text heard = {0};
    long started = 0, last_pulse = 0;
    int pulses = 0;
    rewind(dump);
    for (char line[200], *rest; fgets(line, sizeof line, dump);) {
        long frame = strtol(line, &rest, 10), status = strtol(rest + 1, NULL, 16);
        started = status == 0xFA ? frame : started;
        last_pulse = status == 0xF8 ? frame : last_pulse;
        if (status == 0xF8)
            pulses++;
        else
            text_format(&heard, "%lX@%d ", status, pulses);
    }
    fclose(dump);
    assert_string_equal(text_string(&heard), "FA@12 92@61 82@63 FC@108 ");
    // Only roughly: on a busy machine the dummy driver's frames fall behind the wall clock.
    assert_in_range(last_pulse - started, RATE / 20, 3 * RATE);
    VEC_FREE(heard);
}

TEST(a_missing_port_is_a_failure) {
    Failure failure = {0};
    assert_null(midi_sender_open("jack:no such port", &failure));
    assert_non_null(strstr(failure.message, "no such port"));
}

int main(void) {
    char name[40];
    snprintf(name, sizeof name, "petrichor-midi-%d", (int)getpid());
    setenv("JACK_DEFAULT_SERVER", name, 1);
    setenv("JACK_NO_AUDIO_RESERVATION", "1", 1);
    server = start((char *[]){"jackd", "-n", name, "-r", "-S", "-t", "2000", "-d", "dummy", "-r",
                              "48000", "-p", "512", NULL},
                   NULL);
    if (!server) {
        puts("skipped: jackd is not installed");
        return 77;
    }
    pid_t waiter = start((char *[]){"jack_wait", "-w", "-t", "20", NULL}, NULL);
    if (waiter)
        waitpid(waiter, NULL, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_note_hangs_on_an_overlap_an_edit_a_hush_or_quitting),
        cmocka_unit_test(the_clock_starts_on_a_downbeat_and_notes_fall_on_its_pulses),
        cmocka_unit_test(a_missing_port_is_a_failure),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    stop(server);
    return failures;
}
