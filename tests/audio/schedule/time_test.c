#include "audio/schedule/frame_clock.h"
#include "audio/schedule/tempo.h"
#include "support/near.h"

#include <stdlib.h>

static const Rat BPM_133 = {133, 240};

TEST(septuplets_stay_within_half_a_frame_for_years) {
    TempoMap map = tempo_map(44100, BPM_133, RAT_ZERO, 0);
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        int64_t sevenths = random_below(&seed, INT32_MAX);
        int64_t frame = tempo_time_of(&map, rat_make(sevenths, 7)).frame;
        assert_true(2 * llabs(frame * 7 * 133 - sevenths * 44100 * 240) <= 7 * 133);
    }
}

TEST(a_time_too_fine_for_exact_arithmetic_still_finds_its_frame) {
    TempoMap map = tempo_map(48000, BPM_133, RAT_ZERO, 0);
    Rat just_after = {INT64_MAX / 1000 * 133 + 1, INT64_MAX / 1000};
    assert_int_equal(tempo_time_of(&map, just_after).frame, 240 * 48000);
}

TEST(changes_of_tempo_do_not_add_up_to_drift) {
    TempoMap map = tempo_map(48000, BPM_133, RAT_ZERO, 500);
    for (int64_t cycle = 1; cycle <= 2 * 133 * 7; cycle++)
        map = tempo_changed(&map, rat_int(cycle), cycle % 2 ? (Rat){7, 10} : BPM_133);
    assert_int_equal(map.anchor.frame, 500 + 48000 * (7 * 240 + 133 * 10));
}

TEST(the_cycle_at_a_frame_is_never_before_it) {
    TempoMap map = tempo_map(48000, BPM_133, (Rat){5, 7}, 1234);
    for (int64_t frame = -5000; frame < 500000; frame += 997)
        assert_in_range(tempo_time_of(&map, tempo_cycle_at(&map, frame)).frame - frame, 0, 6);
}

TEST(the_clock_follows_a_device_that_is_slow_and_then_stalls) {
    FrameClock clock = frame_clock(48000, 100.003);
    const double true_rate = 48000 * (1 - 100e-6);
    uint64_t seed = 2;
    double now = 100;
    while ((now += 0.003 + random_below(&seed, 3000) * 1e-6) < 700) {
        double frame = (now - 100 - (now > 400 ? 0.25 : 0)) * true_rate;
        frame_clock_sight(&clock, 256 * floor(frame / 256), now);
        if (now > 102 && fabs(now - 401) > 1)
            assert_near(frame_clock_time(&clock, frame), now, 0.001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(septuplets_stay_within_half_a_frame_for_years),
        cmocka_unit_test(a_time_too_fine_for_exact_arithmetic_still_finds_its_frame),
        cmocka_unit_test(changes_of_tempo_do_not_add_up_to_drift),
        cmocka_unit_test(the_cycle_at_a_frame_is_never_before_it),
        cmocka_unit_test(the_clock_follows_a_device_that_is_slow_and_then_stalls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
