// Converts between a pattern's own time and the query's. Inside `fast(2)`, own time 1 is query time
// 1/2. Functions of time only adjust this frame on the way down the tree, so each event is placed
// once, by the leaf that makes it.
//
// Times made here are not reduced, which saves nearly every gcd: compare them with rat_less, and
// reduce them before they leave the query.
#pragma once
#include "engine/base/rat.h"

typedef __int128 Wide;

// Own time t is at (origin + t * step) / den. A negative step runs backwards, and a `den` of zero
// marks a frame that has overflowed.
typedef struct {
    int64_t origin, step, den;
} Frame;

#define FRAME_IDENTITY ((Frame){0, 1, 1})
#define FRAME_INVALID ((Frame){0, 0, 0})

static inline bool wide_fits(Wide number) {
    return number == (int64_t)number && number != INT64_MIN;
}

static inline int64_t floor_div(int64_t a, int64_t positive_b) {
    return a / positive_b - (a % positive_b < 0);
}
static inline int64_t floor_mod(int64_t a, int64_t positive_b) {
    int64_t rest = a % positive_b;
    return rest < 0 ? rest + positive_b : rest;
}

Frame frame_reduced(Wide origin, Wide step, Wide den);

// For a child whose time 0 is at own time start/parts, and whose cycle lasts length/parts.
static inline Frame frame_within(Frame frame, Wide start, int64_t length, int64_t parts) {
    enum { LOOSE_DEN_MAX = 1 << 16 }; // reducing beyond it keeps most of the range of time
    if (!wide_fits(start))
        return FRAME_INVALID;
    Wide origin = (Wide)frame.origin * parts + (Wide)(int64_t)start * frame.step;
    Wide step = (Wide)frame.step * length, den = (Wide)frame.den * parts;
    if (den <= LOOSE_DEN_MAX && wide_fits(origin) && wide_fits(step))
        return (Frame){(int64_t)origin, (int64_t)step, (int64_t)den};
    return frame_reduced(origin, step, den);
}

// The same, with rational `start` and `length`.
Frame frame_placed(Frame frame, Rat start, Rat length);
// The frame whose cycle 0 is `span`, running the way that `like` does.
Frame frame_over(Span span, Frame like);

Span frame_span(Frame frame, Span own);
Rat frame_own_time(Frame frame, Rat time);

// An own time as a cycle and the fraction rest/den of it.
typedef struct {
    int64_t cycle;
    Wide rest, den; // `den` is zero on overflow
} Moment;

Moment frame_locate_wide(Wide num, Wide den);

static inline Moment frame_locate(Frame frame, Rat time) {
    Wide num = (Wide)time.num * frame.den - (Wide)frame.origin * time.den;
    Wide den = (Wide)time.den * frame.step;
    if (den < 0) {
        num = -num;
        den = -den;
    }
    if (!wide_fits(num) || !wide_fits(den) || den == 0)
        return frame_locate_wide(num, den);
    int64_t cycle = floor_div((int64_t)num, (int64_t)den);
    return (Moment){cycle, num - (Wide)cycle * (int64_t)den, den};
}

static inline double moment_fraction(Moment moment) {
    if (wide_fits(moment.den))
        return (double)(int64_t)moment.rest / (double)(int64_t)moment.den;
    return (double)moment.rest / (double)moment.den;
}
