// The kernels, for any width of vector. But for the filters', their lanes are one voice's frames,
// which keeps them full however few voices are sounding.
#pragma once
#include "audio/kernels/vector_filter.h"
#include "audio/kernels/vector_read.h"

#include <math.h>

#define EACH_VECTOR(n) for (size_t n = 0; n < BLOCK_FRAMES; n += LANES)

static void vector_shape(Row *row, float k) {
    EACH_VECTOR(n) {
        Vector x = VECTOR_AT(row->at + n), size = magnitude(x);
        VECTOR_AT(row->at + n) = (1 + k) * x / multiply_add(SPLAT(k), size, SPLAT(1));
    }
}

static void vector_crush(Row *row, float step) {
    // A float of this size has no room for a fraction, so adding it rounds.
    const float rounder = 0x1.8p23F;
    float steps = 1 / step;
    EACH_VECTOR(n) {
        VECTOR_AT(row->at + n) = (VECTOR_AT(row->at + n) * steps + rounder - rounder) * step;
    }
}

INLINE Vector ramp_at(Ramp ramp, Vector frame) {
    return multiply_add(frame, SPLAT(ramp.slope), SPLAT(ramp.start));
}

static void vector_scale(Row *out, const Row *in, Ramp gain) {
    Vector frame = LANE_NUMBERS;
    EACH_VECTOR(n) {
        VECTOR_AT(out->at + n) = VECTOR_AT(in->at + n) * ramp_at(gain, frame);
        frame += LANES;
    }
}

static void vector_multiply(Row *row, const Row *by) {
    UNROLLED EACH_VECTOR(n) VECTOR_AT(row->at + n) *= VECTOR_AT(by->at + n);
}

// cos(2π·turns), to within 1e-6, as the sine of the distance from the nearest zero.
INLINE Vector cosine_of_turns(Vector turns) {
    const float rounder = 0x1.8p23F;
    turns -= turns + rounder - rounder;
    Vector x = 0.25F - magnitude(turns);
    x *= (float)(2 * M_PI);
    Vector square = x * x, sum = SPLAT(-1.0 / 39916800);
    const float series[] = {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1};
    UNROLLED for (size_t i = 0; i < 5; i++) sum = multiply_add(sum, square, SPLAT(series[i]));
    return sum * x;
}

static void vector_modulate(Row *row, Wave by) {
    double turns = by.phase / (2 * M_PI);
    Ramp phase = {(float)(turns - floor(turns)), (float)(by.step / (2 * M_PI))};
    Vector frame = LANE_NUMBERS;
    EACH_VECTOR(n) {
        Vector cosine = cosine_of_turns(ramp_at(phase, frame));
        VECTOR_AT(row->at + n) *= multiply_add(cosine, SPLAT(by.size), SPLAT(by.offset));
        frame += LANES;
    }
}

static void vector_add(Row *sum, const Row *row) {
    UNROLLED EACH_VECTOR(n) VECTOR_AT(sum->at + n) += VECTOR_AT(row->at + n);
}

INLINE void mix_rows(Row bus[2], const Row *rows, bool stereo, const Ramp gains[2]) {
    Vector gain[2] = {ramp_at(gains[0], LANE_NUMBERS), ramp_at(gains[1], LANE_NUMBERS)};
    Vector rise[2] = {SPLAT(gains[0].slope * LANES), SPLAT(gains[1].slope * LANES)};
    UNROLLED EACH_VECTOR(n) {
        Vector sound[2] = {VECTOR_AT(rows[0].at + n), VECTOR_AT(rows[stereo].at + n)};
        UNROLLED for (size_t side = 0; side < 2; side++) {
            float *sum = bus[side].at + n;
            VECTOR_AT(sum) = multiply_add(sound[side], gain[side], VECTOR_AT(sum));
            gain[side] += rise[side];
        }
    }
}

static void vector_mix(Row bus[2], const Row *rows, size_t row_count, const Ramp gains[2]) {
    if (row_count == 1)
        mix_rows(bus, rows, false, gains);
    else
        mix_rows(bus, rows, true, gains);
}

#define VECTOR_KERNELS(set_name)                                                                   \
    {                                                                                              \
        .name = set_name, .read = vector_read, .filter = vector_filter, .sweep = vector_sweep,     \
        .shape = vector_shape, .crush = vector_crush, .scale = vector_scale,                       \
        .multiply = vector_multiply, .modulate = vector_modulate, .add = vector_add,               \
        .mix = vector_mix,                                                                         \
    }
