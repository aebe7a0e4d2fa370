#include "engine/base/rat.h"

#include "support/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static __int128 slow_gcd(__int128 a, __int128 b) {
    return b == 0 ? (a < 0 ? -a : a) : slow_gcd(b, a % b);
}

// The schoolbook answer, in twice the width.
static void assert_is(Rat actual, __int128 num, __int128 den) {
    __int128 common = slow_gcd(num, den);
    num /= common;
    den /= common;
    if (num > INT64_MAX || num < -INT64_MAX || den > INT64_MAX)
        assert_false(rat_valid(actual));
    else
        assert_true(actual.num == num && actual.den == den);
}

// Small, even and huge numbers, as each has a path of its own.
static int64_t any_positive(uint64_t *seed) {
    int64_t odd = 1 + 2 * random_below(seed, random_below(seed, 2) ? 4 : 1 << 30);
    return random_below(seed, 16) == 0 ? INT64_MAX - odd + 1 : odd << random_below(seed, 32);
}

static Rat any_rat(uint64_t *seed) {
    int64_t num = any_positive(seed) * (random_below(seed, 3) - 1), den = any_positive(seed);
    Rat made = rat_make(num, den);
    assert_is(made, num, den);
    assert_is(rat_reduced((Rat){num, den}), num, den);
    return made;
}

TEST(arithmetic_is_exact_or_invalid) {
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        Rat a = any_rat(&seed), b = any_rat(&seed);
        __int128 den = (__int128)a.den * b.den;
        assert_is(rat_add(a, b), (__int128)a.num * b.den + (__int128)b.num * a.den, den);
        assert_is(rat_add(a, a), 2 * (__int128)a.num, a.den);
        assert_is(rat_mul(a, b), (__int128)a.num * b.num, den);
    }
}

TEST(an_invalid_number_stays_so) {
    assert_false(rat_valid(rat_add(RAT_INVALID, RAT_INVALID)));
    assert_false(rat_valid(rat_mul(RAT_INVALID, RAT_ZERO)));
    assert_false(rat_valid(rat_div(RAT_ONE, RAT_ZERO)));
    assert_false(rat_valid(rat_reduced(RAT_INVALID)));
}

TEST(numbers_are_read_in_every_written_form) {
    static const char *const cases[][2] = {
        {"4", "4"}, {"-2/16", "-1/8"}, {"0.25", "1/4"}, {"1e3", "1000"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_rat(rat_parse(cases[i][0], strlen(cases[i][0])), cases[i][1]);
    assert_false(rat_valid(rat_parse("1e19", 4)));
    assert_false(rat_valid(rat_parse("808bd", 5)));
}

TEST(a_whole_remainder_is_what_flooring_leaves) {
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        int64_t a = any_rat(&seed).num, b = any_positive(&seed);
        assert_is(rat_mod(rat_int(a), rat_int(b)), a - (__int128)b * rat_floor(rat_make(a, b)), 1);
    }
}

TEST(numbers_are_written_as_printf_would) {
    uint64_t seed = 3;
    for (int i = 0; i < 20000; i++) {
        Rat a = any_rat(&seed);
        RatText expected;
        int length =
            snprintf(expected.text, sizeof expected.text, "%" PRId64 "/%" PRId64, a.num, a.den);
        if (a.den == 1)
            expected.text[length - 2] = '\0';
        assert_rat(a, expected.text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_exact_or_invalid),
        cmocka_unit_test(a_whole_remainder_is_what_flooring_leaves),
        cmocka_unit_test(numbers_are_written_as_printf_would),
        cmocka_unit_test(an_invalid_number_stays_so),
        cmocka_unit_test(numbers_are_read_in_every_written_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
