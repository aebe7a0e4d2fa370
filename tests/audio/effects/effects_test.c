#include "audio/effects/delay.h"
#include "audio/effects/limiter.h"
#include "audio/effects/reverb.h"
#include "engine/base/memory.h"
#include "support/near.h"

#include <math.h>

enum { RATE = 48000, FRAMES = 3 * RATE };

typedef struct {
    float side[2][FRAMES];
} Sound;

static Sound in, out, other;

#define SEND_AT(sound, frame)                                                                      \
    ((const float *[]){(sound).side[0] + (frame), (sound).side[1] + (frame)})
#define OUT_AT(sound, frame) ((float *[]){(sound).side[0] + (frame), (sound).side[1] + (frame)})

static int clear(void **unused) {
    (void)unused;
    memset(&in, 0, sizeof in);
    memset(&out, 0, sizeof out);
    memset(&other, 0, sizeof other);
    return 0;
}

static void add_noise(size_t begin, size_t end, float level) {
    uint64_t seed = begin;
    for (size_t side = 0; side < 2; side++)
        for (size_t i = begin; i < end; i++)
            in.side[side][i] = level * (float)(random_below(&seed, 2001) - 1000) / 1000;
}

static void add_tone(size_t begin, size_t end, double hertz, double level) {
    for (size_t i = begin; i < end; i++)
        in.side[0][i] = in.side[1][i] = (float)(level * sin(2 * M_PI * hertz * (double)i / RATE));
}

static double energy(const float *frames, size_t begin, size_t end) {
    double sum = 0;
    for (size_t i = begin; i < end; i++)
        sum += (double)frames[i] * frames[i];
    return sum;
}

static double steepest(const float *frames) {
    double most = 0;
    for (size_t i = 1; i < FRAMES; i++)
        most = fmax(most, fabsf(frames[i] - frames[i - 1]));
    return most;
}

static void assert_within(const Sound *sound, float limit) {
    for (size_t i = 0; i < FRAMES; i++)
        assert_true(fabsf(sound->side[0][i]) <= limit && fabsf(sound->side[1][i]) <= limit);
}

TEST(echoes_fall_on_their_frames_and_die_by_the_feedback) {
    Delay *delay = delay_create(RATE);
    delay_set(delay, 0.125, 0.5);
    in.side[1][10] = 1;
    delay_process(delay, SEND_AT(in, 0), OUT_AT(out, 0), FRAMES);
    for (int k = 1; k <= 16; k++)
        assert_true(out.side[1][10 + 6000 * k] == ldexpf(1, 1 - k));
    assert_near(energy(out.side[1], 0, FRAMES), 4.0 / 3, 1e-6);
    assert_true(energy(out.side[0], 0, FRAMES) == 0);
    assert_false(delay_is_ringing(delay));
    delay_free(delay);
}

TEST(a_new_delay_time_does_not_click) {
    Delay *delay = delay_create(RATE);
    add_tone(0, FRAMES, 100, 0.5);
    for (size_t frame = 0; frame < FRAMES; frame += 600) {
        delay_set(delay, 0.003 + (double)(frame % 4200) / 3 / RATE, 0);
        delay_process(delay, SEND_AT(in, frame), OUT_AT(out, frame), 600);
    }
    assert_true(energy(out.side[0], 0, FRAMES) > 1000);
    assert_true(steepest(out.side[0]) < 1.5 * steepest(in.side[0]));
    delay_free(delay);
}

TEST(a_delay_that_has_slept_does_not_replay_what_it_held) {
    Delay *delay = delay_create(RATE);
    add_noise(0, 100, 1);
    delay_set(delay, 0.01, 0);
    delay_process(delay, SEND_AT(in, 0), OUT_AT(out, 0), RATE);
    assert_false(delay_is_ringing(delay) || delay_is_idle(delay));
    for (int second = 0; second < DELAY_SECONDS_MAX; second++)
        delay_process(delay, SEND_AT(in, RATE), OUT_AT(out, 0), RATE);
    assert_true(delay_is_idle(delay));
    in.side[0][RATE + RATE / 10] = 1;
    delay_set(delay, 1.5, 0);
    delay_process(delay, SEND_AT(in, RATE), OUT_AT(out, RATE), 2 * RATE);
    assert_true(energy(out.side[0], RATE, FRAMES) == 1);
    delay_free(delay);
}

static double measured_decay(double size) {
    clear(NULL);
    for (size_t i = 0; i < 48; i++) // a thump with little above 2 kHz
        in.side[0][i] = in.side[1][i] = 30 * (float)pow(sin(M_PI * (double)i / 48), 2);
    Reverb *reverb = reverb_create(RATE);
    reverb_set_size(reverb, size);
    reverb_process(reverb, SEND_AT(in, 0), OUT_AT(out, 0), FRAMES, 0);
    reverb_free(reverb);
    double gap = fmin(reverb_decay_seconds(size) / 2, 2);
    size_t first = RATE / 5, later = first + (size_t)(gap * RATE), length = RATE / 2;
    return gap * 6 /
           log10(energy(out.side[0], first, first + length) /
                 energy(out.side[0], later, later + length));
}

TEST(size_sets_the_reverbs_decay) {
    for (int step = 1; step <= 4; step++)
        assert_near(measured_decay(step / 4.0) / reverb_decay_seconds(step / 4.0), 1, 0.15);
}

TEST(the_reverb_is_wide_balanced_and_smooth) {
    add_noise(0, FRAMES, 0.5F);
    memcpy(in.side[1], in.side[0], sizeof in.side[0]);
    Reverb *reverb = reverb_create(RATE);
    reverb_process(reverb, SEND_AT(in, 0), OUT_AT(out, 0), FRAMES, 0);
    double left = energy(out.side[0], 0, FRAMES), shared = 0;
    for (size_t i = 0; i < FRAMES; i++)
        shared += (double)out.side[0][i] * out.side[1][i];
    assert_near(10 * log10(left / energy(out.side[1], 0, FRAMES)), 0, 1);
    assert_near(shared / left, 0, 0.1);
    reverb_free(reverb);

    // A step in a swaying read would show as a kink in a steady tone.
    clear(NULL);
    add_tone(0, FRAMES, 300, 0.5);
    reverb = reverb_create(RATE);
    reverb_process(reverb, SEND_AT(in, 0), OUT_AT(out, 0), FRAMES, 0);
    const float *y = out.side[0];
    for (size_t i = 2 * RATE; i < FRAMES; i++)
        other.side[0][i] = y[i] - 2 * (float)cos(2 * M_PI * 300 / RATE) * y[i - 1] + y[i - 2];
    assert_true(energy(other.side[0], 0, FRAMES) < 1e-8 * energy(y, 2 * RATE, FRAMES));
    reverb_free(reverb);
}

// Adds the reverberation of `in` to `result`, with a change of size at frame 12800.
static void reverberate(Sound *result) {
    Reverb *reverb = reverb_create(RATE);
    reverb_process(reverb, SEND_AT(in, 0), OUT_AT(*result, 0), 12800, 0);
    reverb_set_size(reverb, 0.9);
    reverb_process(reverb, SEND_AT(in, 12800), OUT_AT(*result, 12800), FRAMES - 12800, 12800);
    reverb_free(reverb);
}

TEST(reverbs_that_woke_at_different_times_add_up) {
    add_noise(12811, 15000, 0.5F);
    reverberate(&other);
    add_noise(5, 3000, 0.5F);
    reverberate(&out);
    add_noise(12811, 15000, 0);
    reverberate(&other);
    for (size_t i = 0; i < FRAMES; i++)
        assert_near(out.side[0][i], other.side[0][i], 1e-6);
}

// The whole chain, in blocks of random sizes up to `block_max`, skipping effects that are asleep.
static void run_chain(Sound *result, int block_max, bool *slept) {
    Delay *delay = delay_create(RATE);
    Reverb *reverb = reverb_create(RATE);
    Limiter *limiter = limiter_create(RATE);
    delay_set(delay, 0.0301, 0.4);
    reverb_set_size(reverb, 0);
    uint64_t seed = 1;
    for (size_t frame = 0, count; frame < FRAMES; frame += count) {
        count = 1 + (size_t)random_below(&seed, block_max);
        count = MIN_OF(count, FRAMES - frame);
        bool silent =
            energy(in.side[0], frame, frame + count) + energy(in.side[1], frame, frame + count) ==
            0;
        if (!silent || !delay_is_idle(delay))
            delay_process(delay, SEND_AT(in, frame), OUT_AT(*result, frame), count);
        if (!silent || !reverb_is_idle(reverb))
            reverb_process(reverb, SEND_AT(in, frame), OUT_AT(*result, frame), count,
                           (int64_t)frame);
        *slept |= !delay_is_ringing(delay) && !reverb_is_ringing(reverb) && frame > RATE / 2;
        limiter_process(limiter, OUT_AT(*result, frame), count);
    }
    delay_free(delay);
    reverb_free(reverb);
    limiter_free(limiter);
}

TEST(block_size_changes_nothing) {
    add_noise(7, 5000, 2);
    add_noise(100003, 104000, 3);
    bool slept = false;
    run_chain(&out, 3, &slept); // too short for any vector path
    run_chain(&other, 200, &slept);
    assert_memory_equal(&out, &other, sizeof out);
    memset(&other, 0, sizeof other);
    assert_true(slept);
    run_chain(&other, 100000, &slept);
    assert_true(energy(out.side[0], 100003, FRAMES) > 100);
    assert_memory_equal(&out, &other, sizeof out);
}

TEST(no_parameter_or_input_makes_a_send_run_away) {
    const double wild[] = {NAN, INFINITY, -INFINITY, -1, 0, 1, 1e300};
    const double rates[] = {1000, 8000, 44100, 384000};
    add_noise(0, FRAMES, 1);
    in.side[0][5] = NAN;
    in.side[1][9] = INFINITY;
    in.side[1][99] = 3e38F;
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        memset(&out, 0, sizeof out);
        Delay *delay = delay_create(rates[r]);
        Reverb *reverb = reverb_create(rates[r]);
        for (size_t step = 0; step < 48; step++) {
            size_t frame = step * FRAMES / 48;
            delay_set(delay, wild[step % 7], wild[step / 7]);
            reverb_set_size(reverb, wild[step / 7]);
            delay_process(delay, SEND_AT(in, frame), OUT_AT(out, frame), FRAMES / 48);
            reverb_process(reverb, SEND_AT(in, frame), OUT_AT(out, frame), FRAMES / 48,
                           (int64_t)frame);
        }
        assert_within(&out, 60);
        delay_free(delay);
        reverb_free(reverb);
    }
}

static size_t limit_in_to_out(void) {
    Limiter *limiter = limiter_create(RATE);
    size_t latency = limiter_latency(limiter);
    out = in;
    limiter_process(limiter, OUT_AT(out, 0), FRAMES);
    limiter_free(limiter);
    return latency;
}

TEST(the_limiter_only_delays_what_fits_and_recovers_exactly) {
    add_noise(0, FRAMES, LIMITER_CEILING * 0.999F);
    in.side[0][RATE] = 50;
    size_t latency = limit_in_to_out();
    assert_int_equal(latency, 96);
    assert_memory_equal(out.side[1] + latency, in.side[1], (RATE - latency) * sizeof(float));
    assert_near(out.side[0][RATE + latency], LIMITER_CEILING, 1e-5);
    assert_memory_equal(out.side[1] + 2 * RATE + latency, in.side[1] + 2 * RATE,
                        (RATE - latency) * sizeof(float));
}

TEST(the_limiter_turns_down_and_does_not_clip) {
    add_tone(0, FRAMES, 40, 8);
    size_t latency = limit_in_to_out();
    assert_within(&out, LIMITER_CEILING);
    for (size_t i = RATE; i < FRAMES; i++)
        assert_near(out.side[0][i], in.side[0][i - latency] * LIMITER_CEILING / 8, 1e-4);

    // Both sides always share one gain, which a clipped peak would not.
    uint64_t seed = 3;
    for (size_t i = 0; i < FRAMES; i++) {
        in.side[0][i] = random_below(&seed, 900) ? 0.1F : (float)random_below(&seed, 20) + 1;
        in.side[1][i] = 0.5F;
    }
    limit_in_to_out();
    for (size_t i = latency; i < FRAMES; i++)
        assert_near(out.side[0][i], in.side[0][i - latency] * 2 * out.side[1][i], 1e-5);
}

TEST(nothing_gets_past_the_limiter) {
    add_noise(0, FRAMES, 0.5F);
    in.side[0][100] = NAN;
    in.side[1][200] = -INFINITY;
    in.side[1][RATE] = 3e38F;
    size_t latency = limit_in_to_out();
    assert_within(&out, LIMITER_CEILING);
    assert_true(out.side[0][100 + latency] == 0 && out.side[1][200 + latency] == 0);
    assert_true(out.side[0][FRAMES - 1] == in.side[0][FRAMES - 1 - latency]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(echoes_fall_on_their_frames_and_die_by_the_feedback, clear),
        cmocka_unit_test_setup(a_new_delay_time_does_not_click, clear),
        cmocka_unit_test_setup(a_delay_that_has_slept_does_not_replay_what_it_held, clear),
        cmocka_unit_test_setup(size_sets_the_reverbs_decay, clear),
        cmocka_unit_test_setup(the_reverb_is_wide_balanced_and_smooth, clear),
        cmocka_unit_test_setup(reverbs_that_woke_at_different_times_add_up, clear),
        cmocka_unit_test_setup(block_size_changes_nothing, clear),
        cmocka_unit_test_setup(no_parameter_or_input_makes_a_send_run_away, clear),
        cmocka_unit_test_setup(the_limiter_only_delays_what_fits_and_recovers_exactly, clear),
        cmocka_unit_test_setup(the_limiter_turns_down_and_does_not_clip, clear),
        cmocka_unit_test_setup(nothing_gets_past_the_limiter, clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
