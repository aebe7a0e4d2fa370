// The kernels, for any width of vector. A filter's frames depend on one another, so its lanes are
// voices; elsewhere they are one voice's frames, which keeps them full however few are sounding.
#pragma once
#include "audio/kernels/vector.h"

#include <math.h>

#define EACH_VECTOR(n) for (size_t n = 0; n < BLOCK_FRAMES; n += LANES)

// The Catmull-Rom spline between b and c, by differences, which takes the fewest operations.
INLINE Vector cubic(Vector a, Vector b, Vector c, Vector d, Vector x) {
    Vector rise = c - b;
    Vector bend_at_b = rise - (b - a), bend_at_c = (d - c) - rise;
    Vector bend = multiply_add(x, bend_at_c - bend_at_b, bend_at_b);
    return multiply_add(x, multiply_add(multiply_add(x, SPLAT(0.5), SPLAT(-0.5)), bend, rise), b);
}

INLINE void read_channels(Reading reading, ptrdiff_t channels, Row *rows, size_t first,
                          size_t count) {
    _Alignas(64) int32_t wholes[BLOCK_FRAMES + LANES];
    _Alignas(64) float fractions[BLOCK_FRAMES];
    Vector frame = LANE_NUMBERS;
    for (size_t n = 0; n < count; n += LANES, frame += LANES) {
        Vector step = multiply_add(frame, SPLAT(reading.bend), SPLAT(reading.step));
        Vector position = multiply_add(frame, step, SPLAT(reading.offset));
        Integers whole = __builtin_convertvector(position, Integers);
        *(Integers *)(wholes + n) = whole;
        VECTOR_AT(fractions + n) = position - __builtin_convertvector(whole, Vector);
    }
    // The lanes past the last frame must not read past the sample.
    *(Integers *)(wholes + count) = (Integers){0};
    for (size_t n = 0; n < count; n += LANES) {
        const float *sources[LANES];
        UNROLLED for (size_t i = 0; i < LANES; i++) sources[i] =
            reading.frames + wholes[n + i] * channels;
        Vector x = VECTOR_AT(fractions + n), y[8];
        load_columns(y, sources, -channels);
        if (channels == 1) {
            VECTOR_AT(rows[0].at + first + n) = cubic(y[0], y[1], y[2], y[3], x);
        } else {
            load_columns(y + 4, sources, channels);
            VECTOR_AT(rows[0].at + first + n) = cubic(y[0], y[2], y[4], y[6], x);
            VECTOR_AT(rows[1].at + first + n) = cubic(y[1], y[3], y[5], y[7], x);
        }
    }
}

static void vector_read(Reading reading, size_t channels, Row *rows, size_t first, size_t count) {
    if (channels == 1)
        read_channels(reading, 1, rows, first, count);
    else
        read_channels(reading, 2, rows, first, count);
}

// LANES filters side by side.
typedef struct {
    Vector terms[FILTER_TERMS], slopes[FILTER_TERMS];
    float *filters[LANES], *outs[LANES];
    const float *ins[LANES];
} FilterGroup;

// Spare lanes repeat the last job, and so store just what it does.
INLINE void group_load(FilterGroup *group, const FilterJob *jobs, size_t count, bool sweeping) {
    for (size_t i = 0; i < LANES; i++) {
        const FilterJob *job = &jobs[i < count ? i : count - 1];
        group->filters[i] = (float *)job->filter;
        group->ins[i] = job->in->at;
        group->outs[i] = job->out->at;
    }
    const float *const *filters = (const float *const *)group->filters;
    UNROLLED for (ptrdiff_t term = 0; term < FILTER_TERMS; term += 4) {
        load_columns(group->terms + term, filters, term);
        if (sweeping)
            load_columns(group->slopes + term, filters, FILTER_TERMS + term);
    }
}

INLINE void group_store_state(const FilterGroup *group, Vector band, Vector low) {
    for (size_t i = 0; i < LANES; i++) {
        group->filters[i][FILTER_BAND] = band[i];
        group->filters[i][FILTER_LOW] = low[i];
    }
}

INLINE void group_sweep(FilterGroup *group) {
    UNROLLED for (size_t c = 0; c < FILTER_COEFFICIENTS; c++) group->terms[c] += group->slopes[c];
}

INLINE Vector filter_frame(const Vector *terms, Vector *band, Vector *low, Vector in) {
    Vector error = in - *low;
    Vector out = multiply_add(terms[FILTER_OUT_BAND], *band, terms[FILTER_OUT_LOW] * *low);
    *low = multiply_add(terms[FILTER_DRIVE], error, multiply_add(terms[FILTER_CROSS], *band, *low));
    *band = multiply_add(terms[FILTER_CROSS], error, terms[FILTER_KEEP] * *band);
    return multiply_add(terms[FILTER_OUT_ERROR], error, out);
}

INLINE void filter_groups(const FilterJob *jobs, size_t count, size_t group_count, bool sweeping) {
    FilterGroup groups[2];
    Vector band[2], low[2];
    UNROLLED for (size_t g = 0; g < group_count; g++) {
        group_load(&groups[g], jobs + g * LANES, count - g * LANES, sweeping);
        band[g] = groups[g].terms[FILTER_BAND];
        low[g] = groups[g].terms[FILTER_LOW];
    }
    for (ptrdiff_t n = 0; n < BLOCK_FRAMES; n += 4) {
        UNROLLED for (size_t g = 0; g < group_count; g++) {
            FilterGroup *group = &groups[g];
            Vector frames[4];
            load_columns(frames, group->ins, n);
            UNROLLED for (size_t k = 0; k < 4; k++) {
                frames[k] = filter_frame(group->terms, &band[g], &low[g], frames[k]);
                if (sweeping)
                    group_sweep(group);
            }
            store_columns(frames, group->outs, n);
        }
    }
    UNROLLED for (size_t g = 0; g < group_count; g++) group_store_state(&groups[g], band[g], low[g]);
}

// Two groups at a time, so that one works while the other waits for its last frame.
static void vector_filter(const FilterJob *jobs, size_t count) {
    size_t done = 0;
    for (; done + LANES < count; done += 2 * LANES)
        filter_groups(jobs + done, count - done, 2, false);
    if (done < count)
        filter_groups(jobs + done, count - done, 1, false);
}

static void vector_sweep(const FilterJob *jobs, size_t count) {
    for (size_t done = 0; done < count; done += LANES)
        filter_groups(jobs + done, count - done, 1, true);
}

static void vector_shape(Row *row, float k) {
    EACH_VECTOR(n) {
        Vector x = VECTOR_AT(row->at + n), size = (Vector)((Integers)x & INT32_MAX);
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
    Vector x = 0.25F - (Vector)((Integers)turns & INT32_MAX);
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

static void vector_mix(Row bus[2], const Row *left, const Row *right, const Ramp gains[2]) {
    const Row *sides[2] = {left, right};
    Vector gain[2] = {ramp_at(gains[0], LANE_NUMBERS), ramp_at(gains[1], LANE_NUMBERS)};
    Vector rise[2] = {SPLAT(gains[0].slope * LANES), SPLAT(gains[1].slope * LANES)};
    UNROLLED EACH_VECTOR(n) {
        UNROLLED for (size_t side = 0; side < 2; side++) {
            float *sum = bus[side].at + n;
            VECTOR_AT(sum) =
                multiply_add(VECTOR_AT(sides[side]->at + n), gain[side], VECTOR_AT(sum));
            gain[side] += rise[side];
        }
    }
}

#define VECTOR_KERNELS(set_name)                                                                   \
    {                                                                                              \
        .name = set_name, .read = vector_read, .filter = vector_filter, .sweep = vector_sweep,     \
        .shape = vector_shape, .crush = vector_crush, .scale = vector_scale,                       \
        .multiply = vector_multiply, .modulate = vector_modulate, .add = vector_add,               \
        .mix = vector_mix,                                                                         \
    }
