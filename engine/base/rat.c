#include "engine/base/rat.h"

#include <inttypes.h>

int64_t rat_gcd(int64_t a, int64_t positive_b) {
    if (a == 0)
        return positive_b;
    uint64_t x = a < 0 ? -(uint64_t)a : (uint64_t)a, y = (uint64_t)positive_b;
    int twos = __builtin_ctzll(x | y);
    x >>= __builtin_ctzll(x);
    y >>= __builtin_ctzll(y);
    // In music the odd parts are tiny, so Euclid's way ends after a division or two.
    while (x > 1 && y > 1) {
        uint64_t rest = x % y;
        x = y;
        y = rest;
    }
    return (int64_t)((y == 0 ? x : 1) << twos);
}

static int64_t divided(int64_t multiple, int64_t factor) {
    return (factor & (factor - 1)) == 0 ? multiple >> __builtin_ctzll((uint64_t)factor)
                                        : multiple / factor;
}

// INT64_MIN is left out so that every number can be negated.
static Rat narrowed(__int128 num, __int128 den) {
    if (num > INT64_MAX || num < -INT64_MAX || den > INT64_MAX)
        return RAT_INVALID;
    return (Rat){(int64_t)num, num == 0 ? 1 : (int64_t)den};
}

Rat rat_make(int64_t num, int64_t den) {
    if (den == 0 || den == INT64_MIN || num == INT64_MIN)
        return RAT_INVALID;
    if (den < 0)
        return rat_make(-num, -den);
    int64_t common = rat_gcd(num, den);
    return (Rat){divided(num, common), divided(den, common)};
}

Rat rat_add(Rat a, Rat b) {
    if (!rat_valid(a) || !rat_valid(b))
        return RAT_INVALID;
    int64_t sum;
    if (a.den == b.den && !__builtin_add_overflow(a.num, b.num, &sum) && sum != INT64_MIN)
        return rat_reduced((Rat){sum, a.den});
    int64_t common = rat_gcd(a.den, b.den);
    if (common == 1)
        return narrowed((__int128)a.num * b.den + (__int128)b.num * a.den, (__int128)a.den * b.den);
    int64_t a_rest = divided(a.den, common), b_rest = divided(b.den, common), den;
    __int128 num = (__int128)a.num * b_rest + (__int128)b.num * a_rest;
    if (num <= INT64_MAX && num >= -INT64_MAX && !__builtin_mul_overflow(a_rest, b.den, &den))
        return rat_reduced((Rat){(int64_t)num, den});
    int64_t shared = rat_gcd((int64_t)(num % common), common);
    return narrowed(num / shared, (__int128)a_rest * (b.den / shared));
}

Rat rat_mul(Rat a, Rat b) {
    if (!rat_valid(a) || !rat_valid(b))
        return RAT_INVALID;
    int64_t first = rat_gcd(a.num, b.den), second = rat_gcd(b.num, a.den);
    return narrowed((__int128)divided(a.num, first) * divided(b.num, second),
                    (__int128)divided(a.den, second) * divided(b.den, first));
}

Rat rat_div(Rat a, Rat b) {
    return rat_mul(a, b.num < 0 ? (Rat){-b.den, -b.num} : (Rat){b.den, b.num});
}

Rat rat_mod(Rat a, Rat b) {
    if (a.den == 1 && b.den == 1 && b.num > 0) {
        int64_t rest = a.num % b.num;
        return rat_int(rest < 0 ? rest + b.num : rest);
    }
    Rat quotient = rat_div(a, b);
    return rat_valid(quotient) ? rat_sub(a, rat_mul(b, rat_int(rat_floor(quotient)))) : RAT_INVALID;
}

Rat rat_lcm(Rat a, Rat b) {
    if (a.num <= 0 || b.num <= 0)
        return RAT_INVALID;
    return narrowed((__int128)(a.num / rat_gcd(a.num, b.num)) * b.num, rat_gcd(a.den, b.den));
}

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static bool skip(const char **at, const char *end, char wanted) {
    bool found = *at < end && **at == wanted;
    *at += found;
    return found;
}

static Rat read_decimal(const char **at, const char *end) {
    bool negative = skip(at, end, '-');
    if (!negative)
        skip(at, end, '+');
    Rat value = RAT_ZERO, unit = RAT_ONE;
    bool any = false;
    for (; is_digit(*at, end); ++*at, any = true)
        value = rat_add(rat_mul(value, rat_int(10)), rat_int(**at - '0'));
    if (skip(at, end, '.')) {
        for (; is_digit(*at, end); ++*at, any = true) {
            unit = rat_mul(unit, (Rat){1, 10});
            if (**at != '0')
                value = rat_add(value, rat_mul(unit, rat_int(**at - '0')));
        }
    }
    return !any ? RAT_INVALID : negative ? rat_negate(value) : value;
}

Rat rat_parse(const char *text, size_t length) {
    enum { EXPONENT_MAX = 40 }; // beyond it nothing but zero fits
    const char *at = text, *end = text + length;
    Rat value = read_decimal(&at, end);
    if (skip(&at, end, '/')) {
        value = rat_div(value, read_decimal(&at, end));
    } else if (skip(&at, end, 'e') || skip(&at, end, 'E')) {
        Rat exponent = read_decimal(&at, end);
        if (exponent.den != 1 || imaxabs(exponent.num) > EXPONENT_MAX)
            return RAT_INVALID;
        for (int64_t i = 0; i < imaxabs(exponent.num); i++)
            value = rat_mul(value, exponent.num < 0 ? (Rat){1, 10} : rat_int(10));
    }
    return at == end ? value : RAT_INVALID;
}

static char *write_digits(char *out, int64_t number) {
    char reversed[sizeof "9223372036854775808"];
    size_t count = 0;
    if (number < 0)
        *out++ = '-';
    for (uint64_t left = number < 0 ? -(uint64_t)number : (uint64_t)number; left > 0 || count == 0;
         left /= 10)
        reversed[count++] = (char)('0' + left % 10);
    while (count > 0)
        *out++ = reversed[--count];
    return out;
}

// Not by snprintf, which would be most of the work of listing events.
RatText rat_text(Rat a) {
    RatText out;
    char *end = write_digits(out.text, a.num);
    if (a.den != 1) {
        *end++ = '/';
        end = write_digits(end, a.den);
    }
    *end = '\0';
    return out;
}
