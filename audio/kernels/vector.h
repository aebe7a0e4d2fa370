// A vector of LANES floats (4, 8 or 16, which the includer defines), seen as a row of quads.
// Loading quads and transposing them does the work of a gather, and is faster than one on most
// processors.
#pragma once
#include "audio/kernels/kernels.h"

#define INLINE static inline __attribute__((always_inline))
#define EACH_VECTOR(n) for (size_t n = 0; n < BLOCK_FRAMES; n += LANES)
#define UNROLLED _Pragma("GCC unroll 16")

enum { QUADS = LANES / 4 };

// All may be loaded from any float's address.
typedef float Vector __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t Integers __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef uint32_t Phases __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));
#define VECTOR_AT(address) (*(Vector *)(address))
#define QUAD_AT(address) (*(Quad *)(address))

#ifndef FUSED_MULTIPLY_ADD
#define FUSED_MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif
#ifndef SELECT_BY_SIGN
#define SELECT_BY_SIGN(positive, negative, by)                                                     \
    ((Vector)((Integers)(positive) ^                                                               \
              (((Integers)(positive) ^ (Integers)(negative)) & ((Integers)(by) >> 31))))
#endif
#ifndef LESSER
#define LESSER(a, b) SELECT_BY_SIGN(b, a, (a) < (b))
#define GREATER(a, b) SELECT_BY_SIGN(a, b, (a) < (b))
#endif
#ifndef QUAD_OF
#define QUAD_OF(vector, lane) __builtin_shufflevector(vector, vector, IN_ORDER(lane))
#endif
#ifndef JOIN_QUADS
#define JOIN_QUADS(low, high) __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7)
#endif
#ifndef JOIN_OCTETS
#define JOIN_OCTETS(low, high)                                                                     \
    __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif

#if LANES == 4
#define EACH_QUAD(F) F(0)
#define JOIN(quads) ((quads)[0])
#elif LANES == 8
#define EACH_QUAD(F) F(0), F(4)
#define JOIN(quads) JOIN_QUADS((quads)[0], (quads)[1])
#else
#define EACH_QUAD(F) F(0), F(4), F(8), F(12)
#define JOIN(quads)                                                                                \
    JOIN_OCTETS(JOIN_QUADS((quads)[0], (quads)[1]), JOIN_QUADS((quads)[2], (quads)[3]))
#endif

#define IN_ORDER(q) q, q + 1, q + 2, q + 3
#define LOW_PAIRS(q) q, q + 1, LANES + q, LANES + q + 1
#define HIGH_PAIRS(q) q + 2, q + 3, LANES + q + 2, LANES + q + 3
#define EVENS(q) q, q + 2, LANES + q, LANES + q + 2
#define ODDS(q) q + 1, q + 3, LANES + q + 1, LANES + q + 3
#define LANE_NUMBERS ((Vector){EACH_QUAD(IN_ORDER)})
#define SPLAT(number) ((float)(number) - (Vector){0})

INLINE Vector multiply_add(Vector a, Vector b, Vector c) {
    return FUSED_MULTIPLY_ADD(a, b, c);
}

INLINE Vector magnitude(Vector x) {
    return (Vector)((Integers)x & INT32_MAX);
}

INLINE Vector clamped(Vector x, Vector least, Vector most) {
    Vector raised = GREATER(x, least);
    return LESSER(raised, most);
}

// A float of this size has no room for a fraction, so adding it rounds.
#define ROUNDER 0x1.8p23F

INLINE Vector rounded(Vector x) {
    return x + ROUNDER - ROUNDER;
}

INLINE Vector polynomial(Vector x, const float *terms, size_t count) {
    Vector sum = SPLAT(terms[0]);
    UNROLLED for (size_t i = 1; i < count; i++) sum = multiply_add(sum, x, SPLAT(terms[i]));
    return sum;
}

// To within 3e-6 of itself, for powers from −126 to 127.
INLINE Vector power_of_two(Vector power) {
    const float series[] = {1.3400432e-3F, 9.6760367e-3F, 5.5503272e-2F,
                            0.24022107F,   0.69314719F,   1};
    Vector shifted = power + ROUNDER;
    Vector scale = (Vector)(((Phases)shifted + 127) << 23);
    return scale * polynomial(power - (shifted - ROUNDER), series, 6);
}

// cos(2π·turns), to within 1e-6, as the sine of the distance from the nearest zero.
INLINE Vector cosine_of_turns(Vector turns) {
    const float series[] = {39.536706F, -76.549782F, 81.601004F, -41.341655F, 6.2831852F};
    Vector x = 0.25F - magnitude(turns - rounded(turns));
    return polynomial(x * x, series, 5) * x;
}

INLINE Vector ramp_at(Ramp ramp, Vector frame) {
    return multiply_add(frame, SPLAT(ramp.slope), SPLAT(ramp.start));
}

INLINE void transpose_quads(Vector v[4]) {
    Vector a = __builtin_shufflevector(v[0], v[1], EACH_QUAD(LOW_PAIRS));
    Vector b = __builtin_shufflevector(v[2], v[3], EACH_QUAD(LOW_PAIRS));
    Vector c = __builtin_shufflevector(v[0], v[1], EACH_QUAD(HIGH_PAIRS));
    Vector d = __builtin_shufflevector(v[2], v[3], EACH_QUAD(HIGH_PAIRS));
    v[0] = __builtin_shufflevector(a, b, EACH_QUAD(EVENS));
    v[1] = __builtin_shufflevector(a, b, EACH_QUAD(ODDS));
    v[2] = __builtin_shufflevector(c, d, EACH_QUAD(EVENS));
    v[3] = __builtin_shufflevector(c, d, EACH_QUAD(ODDS));
}

// Lane i of out[k] becomes sources[i][at + k].
INLINE void load_columns(Vector out[4], const float *const sources[LANES], ptrdiff_t at) {
    UNROLLED for (size_t k = 0; k < 4; k++) {
        Quad quads[QUADS];
        UNROLLED for (size_t q = 0; q < QUADS; q++) quads[q] = QUAD_AT(sources[4 * q + k] + at);
        out[k] = JOIN(quads);
    }
    transpose_quads(out);
}

// The reverse, which spoils `in`.
INLINE void store_columns(Vector in[4], float *const targets[LANES], ptrdiff_t at) {
    transpose_quads(in);
    UNROLLED for (size_t k = 0; k < 4; k++) {
#define STORE_QUAD(q) (QUAD_AT(targets[q + k] + at) = QUAD_OF(in[k], q))
        EACH_QUAD(STORE_QUAD);
    }
}
