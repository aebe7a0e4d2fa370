// The kernel that reads a sample. In general each frame loads its own four neighbours. But a step
// near 1, as between 44.1 and 48 kHz, keeps several frames nearly in line with the sample's, and
// then they can share their loads.
#pragma once
#include "audio/kernels/vector.h"

#include <math.h>

// The Catmull-Rom spline between b and c, by differences, which takes the fewest operations. It is
// in two halves, so that a loop can start one while it finishes the last.
typedef struct {
    Vector start, rise, bend, x;
} Spline;

INLINE Spline spline_through(Vector a, Vector b, Vector c, Vector d, Vector x) {
    Vector rise = c - b;
    return (Spline){b, rise, multiply_add(x, multiply_add(SPLAT(-3), rise, d - a), rise - (b - a)),
                    x};
}

INLINE Vector spline_value(Spline spline) {
    Vector weight = multiply_add(spline.x, SPLAT(0.5), SPLAT(-0.5));
    return multiply_add(spline.x, multiply_add(weight, spline.bend, spline.rise), spline.start);
}

INLINE Vector cubic(Vector a, Vector b, Vector c, Vector d, Vector x) {
    return spline_value(spline_through(a, b, c, d, x));
}

// One vector of frames, each `x` of the way on from its own whole frame.
INLINE void read_lanes(const float *frames, ptrdiff_t channels, const int32_t *wholes, Vector x,
                       Vector *out) {
    const float *sources[LANES];
    UNROLLED for (size_t i = 0; i < LANES; i++) sources[i] = frames + wholes[i] * channels;
    Vector y[8];
    load_columns(y, sources, -channels);
    if (channels == 1) {
        out[0] = cubic(y[0], y[1], y[2], y[3], x);
    } else {
        load_columns(y + 4, sources, channels);
        out[0] = cubic(y[0], y[2], y[4], y[6], x);
        out[1] = cubic(y[1], y[3], y[5], y[7], x);
    }
}

INLINE void read_places(const float *frames, ptrdiff_t channels, const int32_t *wholes,
                        const float *fractions, Row *rows, size_t first, size_t count) {
    for (size_t n = 0; n < count; n += LANES) {
        Vector out[2];
        read_lanes(frames, channels, wholes + n, VECTOR_AT(fractions + n), out);
        UNROLLED for (ptrdiff_t i = 0; i < channels; i++) VECTOR_AT(rows[i].at + first + n) =
            out[i];
    }
}

static void vector_gather(const float *frames, size_t channels, const int32_t *wholes,
                          const Row *fractions, Row *rows) {
    if (channels == 1)
        read_places(frames, 1, wholes, fractions->at, rows, 0, BLOCK_FRAMES);
    else
        read_places(frames, 2, wholes, fractions->at, rows, 0, BLOCK_FRAMES);
}

INLINE void read_anywhere(const SampleRead *reading, ptrdiff_t channels, Row *rows, size_t first,
                          size_t count) {
    _Alignas(64) int32_t wholes[BLOCK_FRAMES + LANES];
    _Alignas(64) float fractions[BLOCK_FRAMES];
    const SampleRead from = *reading;
    Vector frame = LANE_NUMBERS;
    for (size_t n = 0; n < count; n += LANES, frame += LANES) {
        Vector step = multiply_add(frame, SPLAT(from.bend), SPLAT(from.step));
        Vector position = multiply_add(frame, step, SPLAT(from.offset));
        Integers whole = __builtin_convertvector(position, Integers);
        *(Integers *)(wholes + n) = whole;
        VECTOR_AT(fractions + n) = position - __builtin_convertvector(whole, Vector);
    }
    // The lanes past the last frame must not read past the sample.
    *(Integers *)(wholes + count) = (Integers){0};
    read_places(from.frames, channels, wholes, fractions, rows, first, count);
}

INLINE Vector load_windows(const float *const starts[QUADS], size_t width, ptrdiff_t at) {
    if (width == LANES)
        return VECTOR_AT(starts[0] + at);
    Quad quads[QUADS];
    UNROLLED for (size_t q = 0; q < QUADS; q++) quads[q] = QUAD_AT(starts[q] + at);
    return JOIN(quads);
}

INLINE Spline spline_beside(const float *const starts[QUADS], size_t width, Vector side) {
    Vector before = load_windows(starts, width, -1), after = load_windows(starts, width, 1);
    Vector beyond =
        SELECT_BY_SIGN(load_windows(starts, width, 2), load_windows(starts, width, -2), side);
    return spline_through(SELECT_BY_SIGN(before, after, side), load_windows(starts, width, 0),
                          SELECT_BY_SIGN(after, before, side), beyond, magnitude(side));
}

// Frames go in windows of `width`, over which they drift from the sample's by a frame at most. So
// each is less than a frame to one side or the other of the sample frame in line with it; and as
// the spline is symmetrical, that side only says which way round its neighbours go. Positions have
// 32 bits of fraction.
INLINE void read_in_line(const SampleRead *reading, size_t width, float *out, size_t count) {
    const float *frames = reading->frames;
    float drift = reading->step - 1, middle_drift = drift * (float)(width - 1) / 2;
    int64_t stride = (int64_t)(reading->step * 0x1p32F) * (int64_t)width;
    // Half a frame on, so that dropping the fraction finds the nearest frame.
    int64_t position = (int64_t)(reading->offset * 0x1p32F) + (int64_t)(middle_drift * 0x1p32F) +
                       (INT64_C(1) << 31);
    Integers lanes = {EACH_QUAD(IN_ORDER)};
    Vector in_window = __builtin_convertvector(lanes % (int32_t)width, Vector);
    Vector lane_drifts = multiply_add(in_window, SPLAT(drift), SPLAT(-middle_drift));
    Phases fractions =
        (Phases)(lanes / (int32_t)width) * (uint32_t)stride + ((uint32_t)position + (1U << 31));
    Spline last = {0};
    float *target = out;
    Vector side = multiply_add(__builtin_convertvector((Integers)fractions, Vector), SPLAT(0x1p-32),
                               lane_drifts);
    _Pragma("GCC unroll 2") for (size_t n = 0; n < count; n += LANES) {
        const float *starts[QUADS];
        size_t windows = LANES / width;
        UNROLLED for (size_t i = 0; i < windows; i++, position += stride) starts[i] =
            frames + (position >> 32);
        VECTOR_AT(target) = spline_value(last);
        target = out + n;
        last = spline_beside(starts, width, side);
        fractions += (uint32_t)stride * (uint32_t)windows;
        side = multiply_add(__builtin_convertvector((Integers)fractions, Vector), SPLAT(0x1p-32),
                            lane_drifts);
    }
    VECTOR_AT(target) = spline_value(last);
}

static void vector_read(const SampleRead *reading, size_t channels, Row *rows, size_t first,
                        size_t count) {
    float drift = fabsf(reading->step - 1);
    bool steady = reading->room && reading->bend == 0;
    if (channels == 2)
        read_anywhere(reading, 2, rows, first, count);
#if LANES > 4
    else if (steady && drift * (LANES - 1) <= 1)
        read_in_line(reading, LANES, rows->at + first, count);
#endif
    else if (steady && drift * 3 <= 1)
        read_in_line(reading, 4, rows->at + first, count);
    else
        read_anywhere(reading, 1, rows, first, count);
}
