#include "engine/pattern/frame.h"

static Wide wide_gcd(Wide a, Wide b) {
    a = a < 0 ? -a : a;
    while (b != 0) {
        if (wide_fits(a) && wide_fits(b))
            return rat_gcd((int64_t)a, (int64_t)b);
        Wide rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

Frame frame_reduced(Wide origin, Wide step, Wide den) {
    if (den <= 0 || step == 0)
        return FRAME_INVALID;
    Wide common = wide_gcd(origin, wide_gcd(step, den));
    if (common > 1) {
        origin /= common;
        step /= common;
        den /= common;
    }
    if (!wide_fits(origin) || !wide_fits(step) || !wide_fits(den))
        return FRAME_INVALID;
    return (Frame){(int64_t)origin, (int64_t)step, (int64_t)den};
}

Frame frame_placed(Frame frame, Rat start, Rat length) {
    if (!rat_valid(start) || !rat_valid(length))
        return FRAME_INVALID;
    if (start.den == length.den)
        return frame_within(frame, start.num, length.num, start.den);
    int64_t common = rat_gcd(start.den, length.den);
    Wide parts = (Wide)(start.den / common) * length.den;
    Wide scaled_length = (Wide)length.num * (start.den / common);
    if (!wide_fits(parts) || !wide_fits(scaled_length))
        return FRAME_INVALID;
    return frame_within(frame, (Wide)start.num * (length.den / common), (int64_t)scaled_length,
                        (int64_t)parts);
}

Frame frame_over(Span span, Frame like) {
    Rat from = like.step < 0 ? span.end : span.begin, to = like.step < 0 ? span.begin : span.end;
    if (from.den == to.den && wide_fits((Wide)to.num - from.num) && to.num != from.num)
        return (Frame){from.num, to.num - from.num, from.den};
    Wide origin = (Wide)from.num * to.den;
    return frame_reduced(origin, (Wide)to.num * from.den - origin, (Wide)from.den * to.den);
}

static Rat narrowed(Wide num, Wide den) {
    if (den > 0 && (!wide_fits(num) || !wide_fits(den))) {
        Wide common = wide_gcd(num, den);
        num /= common;
        den /= common;
    }
    return wide_fits(num) && wide_fits(den) ? (Rat){(int64_t)num, (int64_t)den} : RAT_INVALID;
}

// Own time to the query's, and back. Only the way back reduces. Invalid on overflow.
static Rat frame_time(Frame frame, Rat own) {
    return narrowed((Wide)frame.origin * own.den + (Wide)frame.step * own.num,
                    (Wide)frame.den * own.den);
}

Span frame_span(Frame frame, Span own) {
    Rat from = frame_time(frame, own.begin), to = frame_time(frame, own.end);
    return frame.step < 0 ? (Span){to, from} : (Span){from, to};
}

Rat frame_own_time(Frame frame, Rat time) {
    Wide num = (Wide)time.num * frame.den - (Wide)frame.origin * time.den;
    Wide den = (Wide)time.den * frame.step;
    return rat_reduced(den < 0 ? narrowed(-num, -den) : narrowed(num, den));
}

Moment frame_locate_wide(Wide num, Wide den) {
    if (den == 0)
        return (Moment){0};
    Wide cycle = num / den - (num % den < 0);
    if (!wide_fits(cycle))
        return (Moment){0};
    return (Moment){(int64_t)cycle, num - cycle * den, den};
}
