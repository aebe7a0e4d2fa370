// The kernels that make waves and the curves that move them. Their lanes are one voice's frames.
#pragma once
#include "audio/kernels/vector_read.h"

static void vector_sine(float *out, const float *turns, size_t count, float size) {
    for (size_t n = 0; n < count; n += LANES)
        VECTOR_AT(out + n) = size * cosine_of_turns(VECTOR_AT(turns + n) - 0.25F);
}

static void vector_exp2(float *out, const float *powers, size_t count) {
    for (size_t n = 0; n < count; n += LANES)
        VECTOR_AT(out + n) = power_of_two(VECTOR_AT(powers + n));
}

static void vector_affine(Row *out, const Row *in, Ramp by) {
    UNROLLED EACH_VECTOR(n) VECTOR_AT(out->at + n) = ramp_at(by, VECTOR_AT(in->at + n));
}

static void vector_draw(Row *out, const ControlCurve *curve) {
    UNROLLED for (size_t step = 0; step < BLOCK_STEPS; step++) {
        Ramp line = {curve->at[step], curve->at[step + 1] - curve->at[step]};
        UNROLLED for (size_t n = 0; n < STEP_FRAMES; n += LANES)
            VECTOR_AT(out->at + step * STEP_FRAMES + n) =
                ramp_at(line, (LANE_NUMBERS + (float)n) / STEP_FRAMES);
    }
}

static void vector_integrate(Row *out, const ControlCurve *curve) {
    double area = 0;
    for (size_t step = 0; step < BLOCK_STEPS; step++) {
        float from = curve->at[step], to = curve->at[step + 1];
        Ramp mean = {from, (to - from) / (2 * STEP_FRAMES)};
        UNROLLED for (size_t n = 0; n < STEP_FRAMES; n += LANES) {
            Vector frame = LANE_NUMBERS + (float)n;
            VECTOR_AT(out->at + step * STEP_FRAMES + n) =
                multiply_add(frame, ramp_at(mean, frame), SPLAT(area));
        }
        area += ((double)from + to) * STEP_FRAMES / 2;
    }
    out->at[BLOCK_FRAMES] = (float)area;
}

INLINE void lookup_cycles(Row *out, const Row *turns, Cycles cycles, const Row *positions,
                          bool morphs) {
    _Alignas(64) int32_t wholes[BLOCK_FRAMES];
    Row fractions, blends;
    int32_t stride = (int32_t)cycles.size + CYCLE_GUARD_FRAMES;
    EACH_VECTOR(n) {
        Vector centred = VECTOR_AT(turns->at + n) - 0.5F;
        // The bounds matter only to a phase too large to have a fraction.
        Vector at =
            clamped(centred - rounded(centred) + 0.5F, SPLAT(0), SPLAT(1)) * (float)cycles.size;
        Integers whole = __builtin_convertvector(at, Integers);
        VECTOR_AT(fractions.at + n) = at - __builtin_convertvector(whole, Vector);
        if (morphs) {
            Vector cycle = clamped(VECTOR_AT(positions->at + n), SPLAT(0), SPLAT(1)) *
                           (float)(cycles.count - 1);
            Integers below =
                __builtin_convertvector(LESSER(cycle, SPLAT(cycles.count - 2)), Integers);
            VECTOR_AT(blends.at + n) = cycle - __builtin_convertvector(below, Vector);
            whole += below * stride;
        }
        *(Integers *)(wholes + n) = whole;
    }
    EACH_VECTOR(n) {
        Vector below, above;
        read_lanes(cycles.frames, 1, wholes + n, VECTOR_AT(fractions.at + n), &below);
        if (morphs) {
            read_lanes(cycles.frames + stride, 1, wholes + n, VECTOR_AT(fractions.at + n), &above);
            below = multiply_add(above - below, VECTOR_AT(blends.at + n), below);
        }
        VECTOR_AT(out->at + n) = below;
    }
}

static void vector_lookup(Row *out, const Row *turns, Cycles cycles, const Row *positions) {
    if (positions && cycles.count > 1)
        lookup_cycles(out, turns, cycles, positions, true);
    else
        lookup_cycles(out, turns, cycles, NULL, false);
}

static void vector_add_edges(float *differences, const float *times, size_t count, float height,
                             const EdgeTable *table) {
    for (size_t i = 0; i < count; i++) {
        float place = (times[i] + 0.5F) * EDGE_PHASES;
        int32_t whole = (int32_t)place;
        Vector late = SPLAT((place - (float)whole) * height), early = height - late;
        const float *before = table->taps[(uint32_t)whole % EDGE_PHASES];
        const float *after = table->taps[(uint32_t)whole % EDGE_PHASES + 1];
        float *at = differences + (uint32_t)whole / EDGE_PHASES + 1;
        UNROLLED for (size_t k = 0; k < EDGE_TAPS; k += LANES) VECTOR_AT(at + k) +=
            multiply_add(VECTOR_AT(after + k), late, VECTOR_AT(before + k) * early);
    }
}

// Each frame is the one a whole vector before it plus the differences between, so that no lane
// needs its neighbour.
static void vector_accumulate(Row *out, const float *differences, float level) {
    Vector sum = SPLAT(level);
    EACH_VECTOR(n) {
        Vector rise = VECTOR_AT(differences + n);
        UNROLLED for (size_t back = 1; back < LANES; back++) rise +=
            VECTOR_AT(differences + n - back);
        VECTOR_AT(out->at + n) = sum += rise;
    }
}
