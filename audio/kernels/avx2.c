#include "audio/kernels/kernel_sets.h"

#ifdef KERNELS_FOR_X86
#include <immintrin.h>

#define LANES 8
#define FUSED_MULTIPLY_ADD _mm256_fmadd_ps
#define SELECT_BY_SIGN _mm256_blendv_ps
#define LESSER _mm256_min_ps
#define GREATER _mm256_max_ps
// GCC makes more instructions of the portable ways to say these.
#define QUAD_OF(vector, lane) _mm256_extractf128_ps(vector, (lane) / 4)
#define JOIN_QUADS(low, high) _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1)
#include "audio/kernels/vector_kernels.h"

const Kernels avx2_kernels = VECTOR_KERNELS("avx2");
#endif
