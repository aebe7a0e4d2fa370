#include "app/live/midi_in.h"
#include "support/offline_set.h"
#include "support/unit.h"

#include <stdio.h>

// Does what the piece makes of a message at that cycle, and returns the commands' words.
static const char *touch(OfflineSet *set, const char *at, MidiGesture gesture, int channel,
                         int number, int value) {
    static char all[200];
    Requests requests = {0};
    Text lines = {0};
    midi_requests(set_state_version(&set->state)->source.piece,
                  (MidiInput){gesture, channel, number, .value = value}, &requests);
    VEC_EACH (request, requests) {
        size_t start = lines.count;
        VEC_EACH (word, *request)
            text_format(&lines, "%s ", *word);
        if (!offline_act(set, at, lines.items + start))
            fail_msg("%s: %s", lines.items + start, text_string(&set->said));
        VEC_LAST(lines) = ';';
        strings_free(request);
    }
    snprintf(all, sizeof all, "%s", text_string(&lines));
    VEC_FREE(requests);
    VEC_FREE(lines);
    return all;
}

TEST(velocity_release_and_channel_reach_the_net) {
    OfflineSet *set = offline_open("!grid 1\n"
                                   "!midi keys -> down(key, velocity, channel) from 0 to 127\n"
                                   "!midi releases -> up\n"
                                   "down(k, v, c) -[ press : (v + c) ]-> held(k)\n"
                                   "held(k) + up(k) -[ lift : (k) ]->\n");
    assert_string_equal(touch(set, "1/2", MIDI_KEY_DOWN, 2, 60, 99),
                        "inject down --net net (60,99,2);");
    touch(set, "3/2", MIDI_KEY_DOWN, 0, 64, 30);
    assert_string_equal(touch(set, "9/2", MIDI_KEY_UP, 0, 64, 0), "inject up --net net 64;");
    assert_string_equal(offline_heard(set, "net", 0, 9), "1:101 2:30 5:64");
    offline_close(set);
}

TEST(keys_and_channels_choose_their_places) {
    OfflineSet *set = offline_open("#petri drums\n!midi keys 36 to 39 channel 9 -> pad()\n"
                                   "pad -[ hit : bd ]->\n"
                                   "#petri tune\n!MIDI Keys #c5 -> pad(velocity)\n"
                                   "pad(v) -[ hit : (v * 127) ]->\n");
    assert_string_equal(touch(set, "0", MIDI_KEY_DOWN, 9, 39, 1), "inject pad --net drums;");
    assert_string_equal(touch(set, "0", MIDI_KEY_DOWN, 9, 40, 1), "");
    assert_string_equal(touch(set, "0", MIDI_KEY_DOWN, 8, 36, 1), "");
    assert_string_equal(touch(set, "0", MIDI_KEY_UP, 9, 36, 1), "");
    assert_string_equal(touch(set, "0", MIDI_KEY_DOWN, 3, 60, 64), "inject pad --net tune 64/127;");
    offline_close(set);
}

TEST(a_knob_sets_a_let_over_its_range_and_is_still_a_signal) {
    OfflineSet *set = offline_open("let pitch = 50\nlet depth = 0\n"
                                   "!midi knob 21 -> let pitch from 60 to 63 by 1\n"
                                   "!midi knob 22 channel 1 -> let depth from 1 to -1\n"
                                   "play a = midinote(pitch).pan(depth)\n");
    assert_string_equal(touch(set, "1", MIDI_KNOB, 0, 21, 31), "set pitch 60;knob 21 31/127;");
    touch(set, "2", MIDI_KNOB, 0, 21, 32);
    touch(set, "3", MIDI_KNOB, 0, 21, 127);
    assert_string_equal(touch(set, "3", MIDI_KNOB, 0, 22, 127), "knob 22 1;");
    assert_string_equal(touch(set, "3", MIDI_KNOB, 1, 22, 127), "set depth -1;knob 22 1;");
    assert_string_equal(offline_heard(set, "a", 0, 4), "0:50 1:60 2:61 3:63");
    offline_close(set);
}

TEST(with_no_route_for_keys_channels_take_the_input_places_in_turn) {
    OfflineSet *set = offline_open("let x = 1\n!midi knob 1 -> let x\n!input a, b\n"
                                   "a(k) -[ s : (k + x) ]->\nb(k) -[ t : (k) ]->\n");
    assert_string_equal(touch(set, "0", MIDI_KEY_DOWN, 3, 48, 9), "inject b --net net 48;");
    assert_string_equal(touch(set, "0", MIDI_KEY_UP, 3, 48, 0), "");
    offline_close(set);
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"!midi key -> a", "keys"},
        {"!midi knob -> a", "a number from 0 to 127"},
        {"!midi keys 60 to 50 -> a", "at least 60"},
        {"!midi keys channel 16 -> a", "15"},
        {"!midi keys a", "'->'"},
        {"!midi keys -> b", "no place 'b'"},
        {"!midi keys -> a(speed)", "key, velocity or channel"},
        {"!midi keys -> a from 1 to 2", "passes on neither"},
        {"!midi knob 1 -> let tone", "no `let` of this name"},
        {"!midi knob 1 -> a from 0 to 1 by 0", "a step"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Source source = {.name = "test"};
        Text said = {0};
        text_format(&source.text, "%s\na(k) -[ t : (k) ]->\n", cases[i][0]);
        if (source_compile(&source, NULL, &said) || !strstr(text_string(&said), cases[i][1]))
            fail_msg("%s: %s", cases[i][0], text_string(&said));
        source_close(&source);
        VEC_FREE(said);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(velocity_release_and_channel_reach_the_net),
        cmocka_unit_test(keys_and_channels_choose_their_places),
        cmocka_unit_test(a_knob_sets_a_let_over_its_range_and_is_still_a_signal),
        cmocka_unit_test(with_no_route_for_keys_channels_take_the_input_places_in_turn),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
