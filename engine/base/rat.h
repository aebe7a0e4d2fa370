// Exact rational numbers, always reduced. A result that does not fit is *invalid* and stays so
// through later arithmetic, as NaN does, so one test at the end catches any overflow on the way.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t num;
    int64_t den; // positive; zero marks an invalid number
} Rat;

// From `begin` up to but not including `end`; a single point when they are equal.
typedef struct {
    Rat begin, end;
} Span;

#define RAT_ZERO ((Rat){0, 1})
#define RAT_ONE ((Rat){1, 1})
#define RAT_INVALID ((Rat){0, 0})

static inline Rat rat_int(int64_t whole) {
    return (Rat){whole, 1};
}
static inline bool rat_valid(Rat a) {
    return a.den != 0;
}
static inline bool rat_equal(Rat a, Rat b) {
    return a.num == b.num && a.den == b.den;
}

// Negative, zero or positive. An invalid number compares equal to everything, which ends loops.
static inline int rat_compare(Rat a, Rat b) {
    __int128 left = (__int128)a.num * b.den, right = (__int128)b.num * a.den;
    return (left > right) - (left < right);
}
static inline bool rat_less(Rat a, Rat b) {
    return (__int128)a.num * b.den < (__int128)b.num * a.den;
}
static inline Rat rat_min(Rat a, Rat b) {
    return rat_less(b, a) || !rat_valid(b) ? b : a;
}
static inline Rat rat_max(Rat a, Rat b) {
    return rat_less(a, b) || !rat_valid(b) ? b : a;
}
static inline Rat rat_negate(Rat a) {
    return (Rat){-a.num, a.den};
}
static inline double rat_to_double(Rat a) {
    return (double)a.num / (double)a.den;
}

static inline int64_t rat_floor(Rat a) {
    return a.den <= 1 ? a.num : a.num / a.den - (a.num % a.den < 0);
}
static inline int64_t rat_ceil(Rat a) {
    return -rat_floor(rat_negate(a));
}

int64_t rat_gcd(int64_t a, int64_t positive_b);
Rat rat_make(int64_t num, int64_t den);
// Lowest terms, for a fraction put together by hand whose `den` is not negative.
static inline Rat rat_reduced(Rat a) {
    if (a.den == 0 || (a.den & (a.den - 1)) != 0)
        return rat_make(a.num, a.den);
    int twos = __builtin_ctzll((uint64_t)(a.num | a.den));
    return (Rat){a.num >> twos, a.den >> twos};
}
Rat rat_add(Rat a, Rat b);
static inline Rat rat_sub(Rat a, Rat b) {
    return rat_add(a, rat_negate(b));
}
Rat rat_mul(Rat a, Rat b);
Rat rat_div(Rat a, Rat b);
// Has the sign of `b`.
Rat rat_mod(Rat a, Rat b);
// The least number that two positive numbers both divide a whole number of times.
Rat rat_lcm(Rat a, Rat b);

// The greatest number that divides two positive numbers a whole number of times.
static inline Rat rat_common_unit(Rat a, Rat b) {
    Rat ratio = rat_div(b, a);
    return rat_valid(ratio) ? rat_div(a, rat_int(ratio.den)) : ratio;
}

// Reads all of `4`, `-1/8`, `0.25` or `1e3`; invalid if it is anything else or does not fit.
Rat rat_parse(const char *text, size_t length);

// For printing: `rat_text(a).text` is "3" or "-3/8".
typedef struct {
    char text[44];
} RatText;
RatText rat_text(Rat a);
