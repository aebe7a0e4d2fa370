#include "support/offline_set.h"
#include "support/unit.h"

TEST(tokens_go_in_with_their_colours_and_within_capacity) {
    OfflineSet *set = offline_open(
        "!grid 1\n!input notes\nnotes : 0 ^3\nnotes(x) -[ t : (x) ]-> plain\nblack : 0\n");
    assert_true(offline_act(set, "1/2", "inject notes 64 --count 2"));
    assert_true(offline_act(set, "1/2", "inject notes cp"));
    REFUSED("1/2", "inject notes 1", "`notes` has room for 0 more");
    REFUSED("1/2", "inject black 1", "holds only black tokens");
    REFUSED("1/2", "inject ntoes", "did you mean `notes`");
    assert_true(offline_act(set, "3/2", "remove notes"));
    HEARD("net", 0, 9, "1:64 2:cp");
    REFUSED("9", "remove notes", "`notes` is empty");
    offline_close(set);
}

TEST(firing_out_of_turn_needs_the_tokens) {
    OfflineSet *set = offline_open("!grid 1\na : 1\na -[ x : one ]-> b -[ y : two ]-> a\n");
    REFUSED("1/4", "fire x", "needs a token in `a`, which is empty");
    assert_true(offline_act(set, "1/4", "fire y"));
    assert_true(offline_act(set, "1/4", "fire x"));
    HEARD("net", 0, 3, "0:one 0.25:two 0.25:one 1:two 2:one");
    offline_close(set);
}

#define SONG                                                                                       \
    "!timing timed\n!grid 1\nverse : 1\nbeat : 1\nverse -[ v @8 : \"verse/2\" ]-> chorus -[ c @2 " \
    ": chorus ]-> verse\nbeat + &verse -[ h @3 : hat ]-> beat\n"

TEST(goto_moves_the_section_and_leaves_other_firings_running) {
    OfflineSet *set = offline_open(SONG);
    assert_true(offline_act(set, "7/2", "goto chorus"));
    HEARD("net", 0, 7, "0:verse 0:hat 2:verse 3:hat 3.5:chorus 5.5:verse 6:hat");
    offline_close(set);
}

TEST(clearing_calls_off_a_section_and_reset_starts_again) {
    OfflineSet *set = offline_open(SONG);
    assert_true(offline_act(set, "1", "clear verse"));
    assert_true(offline_act(set, "20", "reset"));
    HEARD("net", 1, 23, "20:verse 20:hat 22:verse");
    offline_close(set);
}

TEST(mute_solo_and_hush_choose_who_is_heard) {
    const char *piece = "play a = s(\"bd\")\nplay b = s(\"sd\")\n";
    OfflineSet *set = offline_open(piece);
    assert_true(offline_act(set, "1", "mute a"));
    assert_true(offline_act(set, "2", "unmute"));
    assert_true(offline_act(set, "3", "solo a"));
    assert_true(offline_act(set, "4", "hush"));
    assert_true(offline_edit(set, "5", piece));
    assert_true(offline_edit(set, "6", "play b = s(\"sd\")\n"));
    REFUSED("6", "mute c", "there is no voice `c`");
    HEARD("a", 0, 7, "0:bd 2:bd 3:bd 5:bd");
    HEARD("b", 0, 7, "0:sd 1:sd 2:sd 6:sd");
    offline_close(set);
}

TEST(tempo_changes_and_seeks_keep_the_beat) {
    OfflineSet *set = offline_open("!cps 1\nplay v = \"<0 1 2 3 4 5 6 7>\"\n");
    assert_true(offline_act(set, "3/2", "bpm 480"));
    assert_true(offline_act(set, "3", "seek 1000006"));
    REFUSED("1000006", "cps 0", "takes a number");
    offline_heard(set, "v", 0, 1000008);
    const int64_t frames[] = {0, 48000, 84000, 108000, 132000};
    assert_int_equal(set->heard.count, COUNT_OF(frames));
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        assert_int_equal(set->heard.items[i].frame, frames[i]);
    assert_string_equal(set->heard.items[3].what, "6");
    offline_close(set);
}

TEST(a_knob_is_heard_from_its_cycle) {
    OfflineSet *set = offline_open("play v = midinote(cc(3).range(0, 100).segment(1))\n");
    assert_true(offline_act(set, "1", "knob 3 0.5"));
    HEARD("v", 0, 2, "0:0 1:50");
    offline_close(set);
}

TEST(a_token_that_would_stop_its_subnet_is_refused) {
    OfflineSet *set = offline_open("!grid 1\np : (60)\np(x) -[ t : (x) ]-> p(x + 1)\n");
    REFUSED("1", "inject p", "would stop its part");
    HEARD("net", 0, 4, "0:60 1:61 2:62 3:63");
    offline_close(set);
}

TEST(nothing_starts_after_the_end_unless_a_poke_revives_the_net) {
    const char *piece = "!end net\n!grid 1\nq : 2\nq -[ t ]->\nplay v = s(\"bd*2\")\n";
    OfflineSet *set = offline_open(piece);
    assert_true(offline_edit(set, "13/4", piece));
    assert_true(offline_act(set, "5", "inject q"));
    HEARD("v", 0, 9, "0:bd 0.5:bd 1:bd 1.5:bd 5:bd 5.5:bd");
    offline_close(set);
}

TEST(a_mute_does_not_outlive_its_voice) {
    const char *both = "play a = s(\"bd\")\nplay b = s(\"sd\")\n";
    OfflineSet *set = offline_open(both);
    assert_true(offline_act(set, "1", "mute a"));
    assert_true(offline_edit(set, "2", both));
    assert_true(offline_edit(set, "3", "play b = s(\"sd\")\n"));
    assert_true(offline_edit(set, "4", both));
    HEARD("a", 0, 5, "0:bd 4:bd");
    offline_close(set);
}

TEST(acts_on_one_frame_keep_the_event_just_before_them) {
    OfflineSet *set = offline_open("!cps 1\nplay v = s(\"bd\").early(1/1000000)\n");
    for (int act = 0; act < 3; act++)
        assert_true(offline_act(set, "1", "knob 1 1"));
    HEARD("v", 0, 2, "0.999999:bd 2:bd");
    assert_int_equal(set->heard.items[0].frame, OFFLINE_RATE);
    offline_close(set);
}

TEST(a_heavy_voice_plays_however_much_is_asked_for_at_once) {
    OfflineSet *set =
        offline_open("!cps 1/2\nplay v = s(\"bd*500\").fast(500).degradeBy(0.9999)\n");
    offline_heard(set, "v", 0, 2);
    size_t at_once = set->heard.count;
    offline_close(set);
    set = offline_open("!cps 1/2\nplay v = s(\"bd*500\").fast(500).degradeBy(0.9999)\n");
    for (int tick = 1; tick <= 1024; tick++)
        offline_heard(set, "v", 0, tick / 512.0);
    assert_true(at_once > 20);
    assert_int_equal(at_once, set->heard.count);
    offline_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_go_in_with_their_colours_and_within_capacity),
        cmocka_unit_test(firing_out_of_turn_needs_the_tokens),
        cmocka_unit_test(goto_moves_the_section_and_leaves_other_firings_running),
        cmocka_unit_test(clearing_calls_off_a_section_and_reset_starts_again),
        cmocka_unit_test(mute_solo_and_hush_choose_who_is_heard),
        cmocka_unit_test(tempo_changes_and_seeks_keep_the_beat),
        cmocka_unit_test(a_knob_is_heard_from_its_cycle),
        cmocka_unit_test(a_token_that_would_stop_its_subnet_is_refused),
        cmocka_unit_test(nothing_starts_after_the_end_unless_a_poke_revives_the_net),
        cmocka_unit_test(a_mute_does_not_outlive_its_voice),
        cmocka_unit_test(acts_on_one_frame_keep_the_event_just_before_them),
        cmocka_unit_test(a_heavy_voice_plays_however_much_is_asked_for_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
