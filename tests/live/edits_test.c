// What edits do to tokens. Each piece is heard plainly, at half speed and at double speed.
#include "support/offline_set.h"
#include "support/random_piece.h"
#include "support/unit.h"

#define VOICES                                                                                     \
    "let all = stack(net.emits(), net.unfold('restart'))\n"                                        \
    "play plain = all\nplay half = all.slow(2)\nplay twice = all.fast(2)\n"
#define HEARD(voice, from, to, expected)                                                           \
    assert_string_equal(offline_heard(set, voice, from, to), expected)

#define THREE "!grid 1\na : 1\na -[ x : one ]-> b -[ y : two ]-> c -[ z : three ]-> a\n"

TEST(an_unchanged_subnet_keeps_even_its_poked_tokens) {
    OfflineSet *set = offline_open(THREE VOICES);
    assert_true(offline_act(set, "1", "inject a"));
    assert_true(offline_edit(set, "6", THREE "other : 1\nother -[ rest ]-> other\n" VOICES));
    assert_int_equal(offline_fate(set, "a"), SUBNET_LEFT_ALONE);
    HEARD("plain", 6, 8, "6:one 6:three 7:one 7:two");
    HEARD("half", 6, 10, "6:one 6:three 8:one 8:two");
    HEARD("twice", 6, 7, "6:one 6:three 6.5:one 6.5:two");
    offline_close(set);
}

#define SONG(verse)                                                                                \
    "!timing timed\nverse : \"" verse "\"\nverse -[ v @8 ]-> chorus -[ c @8 => rev ]-> verse\n"

TEST(a_coloured_model_is_refused_and_the_music_goes_on) {
    OfflineSet *set = offline_open("play a = s('bd')");
    assert_false(
        offline_edit(set, "1", "<pnml><net type='symmetricnet'><place id='p'/></net></pnml>"));
    assert_non_null(strstr(set->said.items, "but no run"));
    assert_string_equal(offline_heard(set, "a", 0, 3), "0:bd 1:bd 2:bd");
    offline_close(set);
}

TEST(new_colours_are_heard_in_mid_section) {
    OfflineSet *set = offline_open(SONG("bd ~ ~ ~") VOICES);
    assert_true(offline_edit(set, "18", SONG("cp ~ ~ ~") VOICES));
    assert_int_equal(offline_fate(set, "verse"), SUBNET_KEEPS_PLACE);
    HEARD("plain", 17, 19, "17.75:bd 18.75:cp");
    HEARD("half", 16, 20, "16:bd 18:cp");
    HEARD("twice", 17.5, 19, "17.5:bd 18:cp 18.5:cp");
    offline_close(set);
}

TEST(new_colours_reach_a_token_that_was_moved_and_transformed) {
    OfflineSet *set = offline_open(SONG("bd ~ ~ ~") VOICES);
    assert_true(offline_act(set, "2", "goto chorus"));
    assert_true(offline_edit(set, "12", SONG("cp ~ ~ ~") VOICES));
    assert_int_equal(offline_fate(set, "verse"), SUBNET_KEEPS_PLACE);
    HEARD("plain", 9, 13, "9:bd 10.75:bd 11.75:bd 12.75:cp");
    HEARD("plain", 25, 27, "25.75:cp 26:cp");
    offline_close(set);
}

#define TUNE(notes) "!grid 1\nnotes : " notes "\nnotes(x) -[ t : (x) ]-> notes(x)\n"

TEST(equal_tokens_can_be_edited_apart) {
    OfflineSet *set = offline_open(TUNE("#60, #60, #62, #60") VOICES);
    assert_true(offline_act(set, "1", "fire t"));
    assert_true(offline_edit(set, "5", TUNE("#60, #64, #62, #67") VOICES));
    HEARD("plain", 5, 9, "5:62 6:67 7:60 8:64");
    offline_close(set);
}

#define PLAIN_SONG                                                                                 \
    "!timing timed\nintro : 1\nintro -[ i @4 : intro ]-> verse -[ v @4 : \"verse\" ]-> "

TEST(adding_a_bridge_does_not_restart_the_song) {
    OfflineSet *set = offline_open(PLAIN_SONG "chorus -[ c @4 : chorus ]-> verse\n" VOICES);
    assert_true(offline_edit(
        set, "14",
        PLAIN_SONG "bridge -[ b @2 : bridge ]-> chorus -[ c @4 : chorus ]-> verse\n" VOICES));
    assert_int_equal(offline_fate(set, "verse"), SUBNET_CARRIED_OVER);
    HEARD("plain", 13, 23, "13:verse 14:verse 15:verse 16:bridge 18:chorus 22:verse");
    HEARD("half", 14, 23, "16:chorus");
    HEARD("twice", 14, 17, "14:chorus 16:verse 16.5:verse");
    offline_close(set);
}

TEST(a_slow_voice_hears_the_new_loop_extended_backwards) {
    OfflineSet *set = offline_open(THREE VOICES);
    assert_true(offline_edit(set, "13",
                             "!grid 1\na : 1\na -[ x : one ]-> b -[ y : two ]-> c -[ z : three ]-> "
                             "d -[ w : four ]-> a\n" VOICES));
    assert_int_equal(offline_fate(set, "a"), SUBNET_CARRIED_OVER);
    HEARD("plain", 12, 17, "12:one 13:two 14:three 15:four 16:one");
    HEARD("half", 12, 20, "12:one 14:four 16:one 18:two");
    offline_close(set);
}

TEST(a_shortened_ring_joins_in_phase) {
    OfflineSet *set = offline_open("!grid 1\nring r(1, 8) : bd\n" VOICES);
    assert_true(offline_edit(set, "7", "!grid 1\nring r(1, 3) : bd\n" VOICES));
    assert_int_equal(offline_fate(set, "r.0"), SUBNET_JOINS_IN_PHASE);
    HEARD("plain", 0, 13, "0:bd 9:bd 12:bd");
    HEARD("half", 7, 19, "12:bd 18:bd");
    HEARD("twice", 7, 10, "7.5:bd 9:bd");
    offline_close(set);
}

TEST(a_subnet_that_ends_restarts_from_its_top) {
    OfflineSet *set = offline_open("!grid 1\nleft : 2\nleft -[ t : hit ]-> done\n" VOICES);
    assert_true(offline_edit(set, "8", "!grid 1\nleft : 3\nleft -[ t : hit ]-> done\n" VOICES));
    assert_int_equal(offline_fate(set, "left"), SUBNET_STARTS_FROM_TOP);
    HEARD("plain", 0, 20, "0:hit 1:hit 8:hit 9:hit 10:hit");
    HEARD("half", 0, 30, "0:hit 2:hit 16:hit 18:hit 20:hit");
    HEARD("twice", 0, 30, "0:hit 0.5:hit");
    offline_close(set);
}

TEST(a_fed_net_keeps_its_count_when_what_feeds_it_changes) {
#define COUNTER(kicks) "!grid 1/4\nfeed heard = \"" kicks "\"\n10*heard -[ drop : cp ]->\n"
    OfflineSet *set = offline_open(COUNTER("1") VOICES);
    assert_true(offline_edit(set, "4", COUNTER("1*4") VOICES));
    HEARD("plain", 0, 8, "5.25:cp 7.75:cp");
    offline_close(set);
}

static int by_cycle_and_name(const void *left, const void *right) {
    const Heard *a = left, *b = right;
    return a->cycle != b->cycle ? COMPARE(a->cycle, b->cycle) : strcmp(a->what, b->what);
}

// The same text leaves each subnet alone. A transition that never fires has its subnet carried
// over.
TEST(an_edit_that_changes_nothing_audible_changes_nothing_heard) {
    int carried = 0;
    for (uint64_t seed = 1; seed <= 400; seed++) {
        Text text = {0}, edited = {0};
        piece_free(random_piece(seed, (RandomPieceOptions){seed % 2 == 0, seed % 7 == 0}, &text));
        // Carrying lets go early of what a running reset arc holds.
        bool resets = strstr(text.items, " *p");
        text_format(&edited, "%s%s", text.items,
                    seed % 3 && !resets ? "&99999*p0 -[ unheard ]->\n" : "");
        text_add(&text, "play all = a.firings()\n");
        text_add(&edited, "play all = a.firings()\n");
        OfflineSet *set = offline_open(text.items), *untouched = offline_open(text.items);
        for (int edit = 1; edit <= 3; edit++) {
            assert_true(offline_edit(set, rat_text(rat_make(edit * 37 + (int)seed % 5, 12)).text,
                                     (edit % 2 ? edited : text).items));
            carried += offline_fate(set, "p0") == SUBNET_CARRIED_OVER;
        }
        offline_heard(set, "all", 0, 20);
        offline_heard(untouched, "all", 0, 20);
        VEC_SORT(set->heard, by_cycle_and_name);
        VEC_SORT(untouched->heard, by_cycle_and_name);
        if (strcmp(offline_heard(set, "all", 0, 20), offline_heard(untouched, "all", 0, 20)) != 0)
            fail_msg("seed %d\n%s", (int)seed, text.items);
        offline_close(set);
        offline_close(untouched);
        VEC_FREE(text);
        VEC_FREE(edited);
    }
    assert_true(carried > 300);
}

TEST(what_a_running_reset_arc_took_stays_gone) {
#define SWEEP                                                                                      \
    "!timing timed\n!grid 1\ngo : 1\ndust : 2\ngo + *dust -[ sweep @4 : sweep ]-> done\n&done + "  \
    "dust -[ sneeze : sneeze ]->\n"
    OfflineSet *set = offline_open(SWEEP VOICES);
    assert_true(offline_edit(set, "2", SWEEP "done -[ bow : bow ]->\n" VOICES));
    HEARD("plain", 0, 9, "0:sweep 4:bow");
    offline_close(set);
}

TEST(a_set_let_lasts_until_its_line_is_edited) {
#define LET(value, sound) "// let n = 9\nlet n = " value "\nplay v = s(\"" sound "\").fast(n)\n"
    OfflineSet *set = offline_open(LET("1", "bd"));
    assert_true(offline_act(set, "1", "set n 2"));
    assert_true(offline_edit(set, "2", LET("1", "sd")));
    assert_true(offline_edit(set, "3", LET("4", "sd")));
    assert_false(offline_act(set, "3", "set m 2"));
    HEARD("v", 0, 3.5, "0:bd 1:bd 1.5:bd 2:sd 2.5:sd 3:sd 3.25:sd");
    offline_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_subnet_keeps_even_its_poked_tokens),
        cmocka_unit_test(a_coloured_model_is_refused_and_the_music_goes_on),
        cmocka_unit_test(new_colours_are_heard_in_mid_section),
        cmocka_unit_test(new_colours_reach_a_token_that_was_moved_and_transformed),
        cmocka_unit_test(equal_tokens_can_be_edited_apart),
        cmocka_unit_test(adding_a_bridge_does_not_restart_the_song),
        cmocka_unit_test(a_slow_voice_hears_the_new_loop_extended_backwards),
        cmocka_unit_test(a_shortened_ring_joins_in_phase),
        cmocka_unit_test(a_subnet_that_ends_restarts_from_its_top),
        cmocka_unit_test(a_fed_net_keeps_its_count_when_what_feeds_it_changes),
        cmocka_unit_test(an_edit_that_changes_nothing_audible_changes_nothing_heard),
        cmocka_unit_test(what_a_running_reset_arc_took_stays_gone),
        cmocka_unit_test(a_set_let_lasts_until_its_line_is_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
