// Steering, kept rules and knobs through the edits and pokes of a set.
#include "support/offline_set.h"
#include "support/unit.h"

#define SONG(stay)                                                                                 \
    "!timing timed\n!conflict random\nverse : 1\nverse -[ stay @2 w=1000000 : \"" stay             \
    "/2\" ]-> verse\nverse -[ rise @2 : \"rise/2\" ]-> build -[ roll @1 : roll ]-> drop\n"         \
    "drop -[ bang @1 : bang ]-> verse\n"

TEST(steering_takes_the_soonest_route_and_then_lets_go) {
    OfflineSet *set = offline_open(SONG("stay"));
    assert_true(offline_act(set, "1/3", "steer drop"));
    HEARD("net", 0, 10, "0:stay 2:rise 4:roll 5:bang 6:stay 8:stay");
    offline_close(set);
}

TEST(steering_arrives_on_the_bar_that_was_asked_for) {
    OfflineSet *set = offline_open(SONG("stay"));
    assert_false(offline_act(set, "1/3", "steer drop --in 5"));
    assert_non_null(
        strstr(text_string(&set->said), "at cycle 6; the nearest arrive at 5 and at 7"));
    assert_true(offline_act(set, "1/3", "steer drop --in 6"));
    HEARD("net", 0, 9, "0:stay 2:stay 4:rise 6:roll 7:bang 8:stay");
    offline_close(set);
}

TEST(a_route_outlives_a_change_of_sound_but_not_a_poke) {
    OfflineSet *set = offline_open(SONG("stay"));
    assert_true(offline_act(set, "0", "steer drop --in 7"));
    assert_true(offline_edit(set, "2", SONG("wait")));
    HEARD("net", 0, 9, "0:stay 2:wait 4:rise 6:roll 7:bang 8:wait");
    assert_true(offline_act(set, "9", "steer drop --in 6"));
    assert_true(offline_act(set, "10", "goto verse"));
    HEARD("net", 10, 16, "10:wait 12:wait 14:wait");
    offline_close(set);
}

#define KEPT(more)                                                                                 \
    "!conflict random\n!grid 1\n!keep AG AF<=4 firing(rare)\na : 1\nspare : 0\n"                   \
    "a -[ usual w=1000000 : usual ]-> a\na -[ rare : rare ]-> a\n" more

TEST(a_deadline_runs_on_through_edits_and_pokes) {
    OfflineSet *set = offline_open(KEPT(""));
    assert_true(offline_edit(set, "3/2", KEPT("a + spare -[ other : other ]-> a\n")));
    assert_true(offline_act(set, "5/2", "inject spare --count 7"));
    assert_true(offline_act(set, "13/2", "clear spare"));
    HEARD(
        "net", 2, 13,
        "2:usual 3:usual 4:rare 5:usual 6:usual 7:usual 8:rare 9:usual 10:usual 11:usual 12:rare");
    offline_close(set);
}

TEST(a_net_that_is_poked_out_of_its_rules_plays_on_and_comes_back) {
    OfflineSet *set = offline_open("!conflict random\n!grid 1\n!keep AG empty(away, far)\nhome : "
                                   "1\nhome -[ stay : stay ]-> home\n"
                                   "home -[ leave w=1000000 : leave ]-> far -[ turn : turn ]-> "
                                   "away -[ back : back ]-> home\n");
    assert_true(offline_act(set, "1/2", "fire leave"));
    HEARD("net", 0, 6, "0:stay 0.5:leave 1:turn 2:back 3:stay 4:stay 5:stay");
    offline_close(set);
}

#define KNOBS(low)                                                                                 \
    "!conflict random\n!grid 1\na : 1\na -[ x w=(1 - cc(1)) : " low " ]-> a\n"                     \
    "a -[ y w=(cc(1)) : high ]-> a\n-[ z if cc(2) >= 0.5 : fill ]->\n"

TEST(knobs_turn_weights_and_guards_and_outlive_edits_and_resets) {
    OfflineSet *set = offline_open(KNOBS("low"));
    assert_true(offline_act(set, "3/2", "knob 1 1"));
    assert_true(offline_act(set, "5/2", "knob 2 0.5"));
    assert_true(offline_act(set, "7/2", "knob 2 0.49"));
    assert_true(offline_edit(set, "5", KNOBS("other")));
    assert_true(offline_act(set, "6", "reset"));
    assert_true(offline_act(set, "15/2", "knob 1 0"));
    HEARD("net", 0, 9, "0:low 1:low 2:high 3:high 3:fill 4:high 5:high 6:high 7:high 8:other");
    offline_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steering_takes_the_soonest_route_and_then_lets_go),
        cmocka_unit_test(steering_arrives_on_the_bar_that_was_asked_for),
        cmocka_unit_test(a_route_outlives_a_change_of_sound_but_not_a_poke),
        cmocka_unit_test(a_deadline_runs_on_through_edits_and_pokes),
        cmocka_unit_test(a_net_that_is_poked_out_of_its_rules_plays_on_and_comes_back),
        cmocka_unit_test(knobs_turn_weights_and_guards_and_outlive_edits_and_resets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
