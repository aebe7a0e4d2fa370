// A follower, MIDI clock's state machine and a set with no clock, stepped through simulated time.
#include "io/midi/clock_in.h"
#include "live/sync/follower.h"
#include "support/offline_set.h"
#include "support/unit.h"

#include <math.h>
#include <stdio.h>

// How far ahead of the sound a change must be.
#define LEAD_SECONDS 0.02

typedef struct {
    Leader leader;
    MidiClockIn clock;
    BeatFollower follower;
    OfflineSet *set;
    double now, changed_until;
    uint64_t seed;
    size_t commands;
    Text said;
    // The sender: when its pulses since Start were really due.
    VEC(double) pulses;
    double next_pulse, period, jitter, held_until;
} Band;

static BeatReading read_clock(Leader *leader, double now, Text *messages) {
    return midi_clock_in_read(&((Band *)leader)->clock, now, messages);
}

static void set_running(Leader *leader, bool running, double cycle, double time) {
    if (running)
        midi_clock_in_join(&((Band *)leader)->clock, cycle, time);
}

static void act(Band *band, Rat at, const char *words) {
    Transport *transport = &band->set->transport;
    // An offline set takes a change's frame from its map, and a player resumes when it is told to.
    if (transport->paused)
        transport->tempo = tempo_map(OFFLINE_RATE, transport->tempo.cps, transport->floor,
                                     llround((band->now + LEAD_SECONDS) * OFFLINE_RATE) + 1);
    if (!offline_act(band->set, rat_text(at).text, words))
        fail_msg("%s: %s", words, text_string(&band->set->said));
    band->commands++;
}

static Band *band_new(uint64_t seed, double bpm, double jitter) {
    static const LeaderBackend backend = {"MIDI clock", .read = read_clock,
                                          .set_running = set_running};
    Band *band = NEW(Band, 1);
    *band = (Band){{&backend},
                   .follower = {.leader = &band->leader},
                   .set = offline_open("play a = s(\"bd*16\")"),
                   .now = 1,
                   .seed = seed,
                   .next_pulse = 1.01,
                   .period = 2.5 / bpm,
                   .jitter = jitter};
    act(band, RAT_ZERO, "pause");
    return band;
}

static void band_free(Band *band) {
    offline_close(band->set);
    VEC_FREE(band->pulses);
    VEC_FREE(band->said);
    free(band);
}

static void follow(Band *band) {
    const Transport *transport = &band->set->transport;
    for (int turn = 0; turn < 4; turn++) {
        PlayPosition position = {
            .tempo = transport->tempo,
            .floor = transport->floor,
            .paused = transport->paused,
            .earliest =
                llround(fmax(band->now + LEAD_SECONDS, band->changed_until) * OFFLINE_RATE)};
        Strings words = {0};
        follower_step(&band->follower, &position, 0, band->now, &words, &band->said);
        if (words.count == 0)
            return;
        char line[64];
        snprintf(line, sizeof line, "%s %s", words.items[0], words.count > 1 ? words.items[1] : "");
        double earlier = strncmp(line, "nudge -", 7) == 0 ? strtod(line + 7, NULL) / 1000 : 0;
        act(band, position_earliest(&position, earlier), line);
        band->changed_until = band->now + LEAD_SECONDS + earlier;
        strings_free(&words);
    }
}

static void run_until(Band *band, double time) {
    while (band->now + FOLLOWER_TICK_SECONDS < time) {
        band->now += FOLLOWER_TICK_SECONDS;
        follow(band);
    }
}

static void send_pulses(Band *band, int count) {
    for (int i = 0; i < count; i++) {
        band->seed = band->seed * 6364136223846793005U + 1442695040888963407U;
        double time = band->next_pulse + band->jitter * ((double)(band->seed >> 11) * 0x1p-52 - 1);
        time = fmax(time, band->held_until);
        run_until(band, time);
        midi_clock_in_hear(&band->clock, (MidiInput){MIDI_PULSE, .time = time});
        VEC_PUSH(band->pulses, band->next_pulse);
        band->next_pulse += band->period;
    }
}

static void send(Band *band, MidiGesture gesture, int value) {
    midi_clock_in_hear(&band->clock, (MidiInput){gesture, .value = value, .time = band->now});
    if (gesture == MIDI_STOP)
        return;
    band->pulses.count = 0;
    band->set->heard.count = 0;
}

// The furthest that an onset is from its pulse, over those bars since the sender started at `top`.
static double worst_seconds(Band *band, double top, double from, double to) {
    double worst = 0;
    int count = 0;
    offline_heard(band->set, "a", 0, top + to);
    VEC_EACH (heard, band->set->heard) {
        double bars = heard->cycle - top;
        if (bars < from || bars >= to)
            continue;
        worst = fmax(worst, fabs((double)heard->frame / OFFLINE_RATE -
                                 band->pulses.items[lround(bars * MIDI_PULSES_PER_CYCLE)]));
        count++;
    }
    assert_int_equal(count, lround(16 * (to - from)));
    return worst;
}

static void assert_within_1_ms(Band *band, double top, double from, double to) {
    double worst = worst_seconds(band, top, from, to);
    if (worst > 0.001)
        fail_msg("at %g bpm, out by %g ms in bars %g to %g", 2.5 / band->period, 1000 * worst, from,
                 to);
}

TEST(onsets_are_within_1_ms_after_two_bars_of_2_ms_jitter) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        Band *band = band_new(seed, 60 + 3.7 * (double)seed, 0.002);
        send(band, MIDI_START, 0);
        send_pulses(band, 96 * 12);
        assert_within_1_ms(band, 0, 2, 12);
        assert_true(band->commands < 400);
        band_free(band);
    }
}

TEST(it_follows_changes_of_tempo_large_and_small) {
    const double ratios[] = {1.5, 0.5, 1.1, 0.95, 1.01, 0.997};
    for (uint64_t seed = 0; seed < 24; seed++) {
        Band *band = band_new(seed, 120, 0.002);
        send(band, MIDI_START, 0);
        send_pulses(band, 96 * 5);
        band->period /= ratios[seed % COUNT_OF(ratios)];
        send_pulses(band, 96 * 6);
        assert_within_1_ms(band, 0, 7, 11);
        band_free(band);
    }
}

TEST(pulses_that_are_held_up_move_nothing) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Band *band = band_new(seed, 120, 0.001);
        send(band, MIDI_START, 0);
        send_pulses(band, 96 * 3);
        band->held_until = band->next_pulse + 0.02 * (double)seed;
        send_pulses(band, 96 * 2);
        assert_within_1_ms(band, 0, 2, 5);
        band_free(band);
    }
}

TEST(stop_song_position_continue_and_start) {
    Band *band = band_new(1, 133, 0.001);
    send_pulses(band, 100);
    assert_true(band->set->transport.paused);
    send(band, MIDI_START, 0);
    send_pulses(band, 96 + 48);
    assert_within_1_ms(band, 0, 0.25, 1.5);
    send(band, MIDI_STOP, 0);
    send_pulses(band, 50);
    assert_true(band->set->transport.paused);
    send(band, MIDI_CONTINUE, 0);
    send_pulses(band, 96);
    assert_within_1_ms(band, 1.5, 0.25, 1);
    send(band, MIDI_STOP, 0);
    send(band, MIDI_POSITION, 16 * 40 + 4);
    send(band, MIDI_CONTINUE, 0);
    send_pulses(band, 96);
    assert_within_1_ms(band, 40.25, 0.25, 1);
    send(band, MIDI_START, 0);
    send_pulses(band, 96);
    assert_within_1_ms(band, 0, 0.25, 1);
    band_free(band);
}

TEST(a_clock_that_vanishes_is_named_and_the_set_plays_on) {
    Band *band = band_new(1, 100, 0);
    send(band, MIDI_START, 0);
    send_pulses(band, 96);
    run_until(band, band->now + 3);
    assert_non_null(strstr(text_string(&band->said), "no MIDI clock is coming in"));
    assert_false(band->set->transport.paused);
    assert_true(fabs(240 * rat_to_double(band->set->transport.tempo.cps) - 100) < 0.05);
    band_free(band);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(onsets_are_within_1_ms_after_two_bars_of_2_ms_jitter),
        cmocka_unit_test(it_follows_changes_of_tempo_large_and_small),
        cmocka_unit_test(pulses_that_are_held_up_move_nothing),
        cmocka_unit_test(stop_song_position_continue_and_start),
        cmocka_unit_test(a_clock_that_vanishes_is_named_and_the_set_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
