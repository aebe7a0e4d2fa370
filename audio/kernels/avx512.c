#include "audio/kernels/kernel_sets.h"

#ifdef KERNELS_FOR_X86
#include <immintrin.h>

#define LANES 16
#define FUSED_MULTIPLY_ADD _mm512_fmadd_ps
#define LESSER _mm512_min_ps
#define GREATER _mm512_max_ps
#define QUAD_OF(vector, lane) _mm512_extractf32x4_ps(vector, (lane) / 4)
#define JOIN_QUADS(low, high) _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1)
#define JOIN_OCTETS(low, high) _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1)
#include "audio/kernels/vector_kernels.h"

const Kernels avx512_kernels = VECTOR_KERNELS("avx512");
#endif
