// Going on to another song, fades, `once` and tempo ramps, with the clock taken away.
#include "support/offline_set.h"
#include "support/unit.h"

#include <math.h>

// The frame of a voice's note, counting from 0, once the set has been played to that cycle.
static int64_t frame_of(OfflineSet *set, const char *voice, size_t note, int64_t cycle) {
    transport_advance(&set->transport, rat_int(cycle));
    VEC_EACH (heard, set->heard)
        if (heard->voice == key_set_find(&set->voices, voice, strlen(voice)) && note-- == 0)
            return heard->frame;
    return -1;
}

static void assert_at(int64_t frame, double seconds) {
    assert_true(fabs((double)frame - seconds * OFFLINE_RATE) <= 0.5 + 1e-6);
}

#define SONG "!cps 2\n!grid 1\na : 1\na -[ x : one ]-> b -[ y : two ]-> a\nplay n = net\n"

TEST(the_next_song_starts_from_its_own_top) {
    OfflineSet *set = offline_open("let k = 1\n" SONG);
    assert_true(offline_act(set, "1", "set k 2"));
    assert_true(offline_act(set, "2", "mute n"));
    assert_false(offline_send(set, "3", "next", "play p = nope"));
    assert_true(offline_send(set, "3", "next", SONG "play p = s(\"<c d e f>\")"));
    HEARD("n", 0, 3, "0:one 1:two");
    HEARD("n-2", 0, 3, "0:one 1:two 2:one");
    HEARD("p-2", 0, 3, "0:c 1:d 2:e");
    assert_at(frame_of(set, "p-2", 0, 3), 1.5);
    REFUSED("3", "undo", "nothing to undo");
    offline_close(set);
}

TEST(a_crossfade_plays_both_on_one_ramping_clock) {
    OfflineSet *set = offline_open("!cps 1\nplay v = s(\"<a b c>\")");
    assert_true(offline_send(set, "5", "next --fade 4", "!cps 2\nplay v = s(\"<x y>\")"));
    // Each of these takes back notes of both songs.
    assert_true(offline_act(set, "0", "knob 1 1"));
    assert_true(offline_act(set, "15/16", "knob 1 0"));
    assert_true(offline_send(set, "2", "eval --block", "let z = 1"));
    HEARD("v-2", 0, 12, "0:x 1:y 2:x 3:y 4:x 5:y 6:x 7:y 8:x 9:y 10:x 11:y");
    HEARD("v", 4, 20, "4:b 5:c 6:a 7:b 8:c");
    for (size_t cycle = 0; cycle < 4; cycle++) {
        assert_at(frame_of(set, "v", 5 + cycle, 0), 5 + 4 * log(1 + (double)cycle / 4));
        assert_at(frame_of(set, "v-2", cycle, 0), 5 + 4 * log(1 + (double)cycle / 4));
    }
    assert_at(frame_of(set, "v-2", 10, 0), 5 + 4 * log(2) + 3);
    transport_advance(&set->transport, rat_int(20));
    transport_advance(&set->transport, rat_int(21));
    assert_int_equal(set->transport.decks.count, 0);
    offline_close(set);
}

TEST(a_voice_plays_until_its_fade_is_over) {
    OfflineSet *set = offline_open("play v = s(\"a\")");
    assert_true(offline_act(set, "1", "mute v --fade 2"));
    assert_true(offline_send(set, "2", "eval --block", "play v = s(\"b\")"));
    assert_true(offline_act(set, "5", "unmute v --fade 2"));
    assert_true(offline_act(set, "6", "mute v"));
    REFUSED("6", "hush --fade 1", "does not take --fade");
    REFUSED("6", "mute v --fade soon", "a number of cycles");
    HEARD("v", 0, 9, "0:a 1:a 2:b 5:b");
    offline_close(set);
}

TEST(once_plays_one_cycle_from_its_top) {
    OfflineSet *set = offline_open("let n = 2\nplay v = s(\"a\")");
    assert_true(offline_act(set, "5/4", "once s(\"<x>,<y>\").fast(n)"));
    assert_true(offline_act(set, "27/16", "set n 1"));
    REFUSED("2", "once nope", "nope");
    REFUSED("2", "once s(\"x\").fast(20000000)", "error");
    HEARD("once", 0, 9, "0:x 0:y 0.5:x 0.5:y");
    assert_at(frame_of(set, "once", 2, 9), 3.5);
    HEARD("v", 0, 3, "0:a 1:a 2:a");
    offline_close(set);
}

TEST(a_ramp_outlasts_edits_and_gives_way_to_another) {
    OfflineSet *set = offline_open("!bpm 120\nplay v = s(\"a*7\")");
    assert_true(offline_act(set, "1", "bpm 180 --over 8"));
    assert_true(offline_send(set, "10/3", "eval --block", "let z = 1"));
    assert_true(offline_act(set, "5", "bpm 90 --over 2"));
    for (size_t note = 7; note < 70; note++) {
        double cycle = (double)note / 7, second = fmin(fmax(cycle - 5, 0), 2);
        assert_at(frame_of(set, "v", note, 10), 2 + 32 * log(1 + (fmin(cycle, 5) - 1) / 16) -
                                                    8 * log(1 - second / 5) +
                                                    fmax(cycle - 7, 0) / 0.375);
    }
    offline_close(set);
}

TEST(a_net_makes_an_accelerando_that_pokes_steer) {
    OfflineSet *set =
        offline_open("!cps net.signal('p')\n!grid 1\n-[ t ]-> p\nplay v = s(\"a*2\")");
    assert_true(offline_act(set, "4/7", "knob 1 1"));
    assert_true(offline_act(set, "7/2", "remove p --count 3"));
    assert_at(frame_of(set, "v", 6, 6), 1 + 1.0 / 2 + 1.0 / 3);
    double fifth = 1 + 1.0 / 2 + 1.0 / 3 + 1.0 / 8 + 1.0 / 2 + 1.0 / 2;
    assert_at(frame_of(set, "v", 10, 6), fifth);
    assert_true(offline_act(set, "6", "cps 10"));
    assert_true(offline_send(set, "7", "eval --block", "let z = 1"));
    assert_true(offline_send(set, "8", "eval --block", "!cps \"1 2\""));
    assert_at(frame_of(set, "v", 2000, 1001), fifth + 1.0 / 3 + 0.2 + 992 * 0.75);
    offline_close(set);
}

TEST(a_section_starts_from_its_own_top) {
    OfflineSet *set =
        offline_open("!timing timed\nverse : 1\nverse -[ v @3/2 ]-> chorus -[ c @3 ]-> verse\n"
                     "play p = s(\"<a b c d e>\").during(net.gate('chorus'))");
    assert_true(offline_act(set, "11/4", "knob 1 1"));
    assert_true(offline_act(set, "37/4", "goto chorus"));
    HEARD("p", 0, 12, "1.5:a 2.5:b 3.5:c 6:a 7:b 8:c 9.25:a 10.25:b 11.25:c");
    offline_close(set);
}

TEST(a_section_of_an_hour_costs_no_more_than_a_short_one) {
    OfflineSet *set = offline_open(
        "!conflict random\non : 1\na : 1\na + &on -[ x ]-> b\na -[ z ]-> b\nb -[ y ]-> a\n"
        "play p = s(\"<a b c>\").during(net.gate('on'))");
    transport_advance(&set->transport, rat_int(1800));
    Budget budget = {.steps_left = 5000};
    Span bar = {rat_int(1800), rat_int(1801)};
    assert_int_equal(
        performance_onsets(set->transport.sequencer.performance, 0, bar, &budget).count, 1);
    assert_true(offline_send(set, "1801", "eval --block", "let z = 1"));
    HEARD("p", 1800, 1804, "1800:a 1801:b 1802:c 1803:a");
    offline_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_song_starts_from_its_own_top),
        cmocka_unit_test(a_crossfade_plays_both_on_one_ramping_clock),
        cmocka_unit_test(a_voice_plays_until_its_fade_is_over),
        cmocka_unit_test(once_plays_one_cycle_from_its_top),
        cmocka_unit_test(a_ramp_outlasts_edits_and_gives_way_to_another),
        cmocka_unit_test(a_net_makes_an_accelerando_that_pokes_steer),
        cmocka_unit_test(a_section_starts_from_its_own_top),
        cmocka_unit_test(a_section_of_an_hour_costs_no_more_than_a_short_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
