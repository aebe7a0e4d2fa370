// The kernels, for any width of vector. But for the filters', their lanes are one voice's frames,
// which keeps them full however few voices are sounding.
#pragma once
#include "audio/kernels/vector_filter.h"
#include "audio/kernels/vector_moving_filter.h"
#include "audio/kernels/vector_oscillator.h"

#include <math.h>

static void vector_shape(Row *row, Ramp amount) {
    Vector frame = LANE_NUMBERS;
    EACH_VECTOR(n) {
        Vector x = VECTOR_AT(row->at + n), k = ramp_at(amount, frame);
        VECTOR_AT(row->at + n) = (1 + k) * x / multiply_add(k, magnitude(x), SPLAT(1));
        frame += LANES;
    }
}

static void vector_crush(Row *row, float step) {
    float steps = 1 / step;
    EACH_VECTOR(n) VECTOR_AT(row->at + n) = rounded(VECTOR_AT(row->at + n) * steps) * step;
}

static void vector_convolve(float *out, const float *in, const float taps[FIR_TAPS]) {
    EACH_VECTOR(n) {
        Vector sums[2] = {0};
        UNROLLED for (size_t k = 0; k < FIR_TAPS; k++) sums[k % 2] =
            multiply_add(SPLAT(taps[k]), VECTOR_AT(in + n + k), sums[k % 2]);
        VECTOR_AT(out + n) = sums[0] + sums[1];
    }
}

static void vector_scale(Row *out, const Row *in, Ramp gain) {
    Vector frame = LANE_NUMBERS;
    UNROLLED EACH_VECTOR(n) {
        VECTOR_AT(out->at + n) = VECTOR_AT(in->at + n) * ramp_at(gain, frame);
        frame += LANES;
    }
}

static void vector_multiply(Row *row, const Row *by) {
    UNROLLED EACH_VECTOR(n) VECTOR_AT(row->at + n) *= VECTOR_AT(by->at + n);
}

static void vector_multiply_add(Row *out, const Row *a, const Row *b, const Row *c) {
    UNROLLED EACH_VECTOR(n) VECTOR_AT(out->at + n) =
        multiply_add(VECTOR_AT(a->at + n), VECTOR_AT(b->at + n), VECTOR_AT(c->at + n));
}

static void vector_modulate(Row *row, Sinusoid by) {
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

// Adds `count` sounds, each of one row or in stereo.
INLINE void mix_sounds(Row bus[2], const Row *const *sounds, size_t count, bool stereo,
                       const Ramp *gains) {
    size_t sides = 2 * count;
    const Row *rows[2];
    Vector gain[4], rise[4];
    UNROLLED for (size_t i = 0; i < sides; i++) {
        rows[i / 2] = sounds[i / 2];
        gain[i] = ramp_at(gains[i], LANE_NUMBERS);
        rise[i] = SPLAT(gains[i].slope * LANES);
    }
    UNROLLED EACH_VECTOR(n) {
        Vector sum[2] = {VECTOR_AT(bus[0].at + n), VECTOR_AT(bus[1].at + n)};
        UNROLLED for (size_t i = 0; i < sides; i++) {
            Vector sound = VECTOR_AT(rows[i / 2][stereo ? i % 2 : 0].at + n);
            sum[i % 2] = multiply_add(sound, gain[i], sum[i % 2]);
            gain[i] += rise[i];
        }
        VECTOR_AT(bus[0].at + n) = sum[0];
        VECTOR_AT(bus[1].at + n) = sum[1];
    }
}

static void vector_mix(Row bus[2], const Row *rows, size_t row_count, const Ramp gains[2]) {
    if (row_count == 1)
        mix_sounds(bus, &rows, 1, false, gains);
    else
        mix_sounds(bus, &rows, 1, true, gains);
}

static void vector_mix_two(Row bus[2], const Row *const rows[2], const Ramp gains[4]) {
    mix_sounds(bus, rows, 2, false, gains);
}

#define VECTOR_KERNELS(set_name)                                                                   \
    {                                                                                              \
        .name = set_name, .read = vector_read, .filter = vector_filter, .sweep = vector_sweep,     \
        .shape = vector_shape, .crush = vector_crush, .scale = vector_scale,                       \
        .multiply = vector_multiply, .modulate = vector_modulate, .add = vector_add,               \
        .gather = vector_gather, .lookup = vector_lookup, .sine = vector_sine,                     \
        .exp2 = vector_exp2, .draw = vector_draw, .integrate = vector_integrate,                   \
        .affine = vector_affine, .add_edges = vector_add_edges, .accumulate = vector_accumulate,   \
        .convolve = vector_convolve, .moving_filter = vector_moving_filter,                        \
        .ladder = vector_ladder, .multiply_add = vector_multiply_add, .mix = vector_mix,           \
        .mix_two = vector_mix_two,                                                                 \
    }
