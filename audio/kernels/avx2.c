#include "audio/kernels/kernel_sets.h"

#ifdef KERNELS_FOR_X86
#include <immintrin.h>

#define LANES 8
#define FUSED_MULTIPLY_ADD _mm256_fmadd_ps
// GCC makes three instructions of the portable way to say this.
#define JOIN_QUADS(low, high) _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1)
#include "audio/kernels/vector_kernels.h"

const Kernels avx2_kernels = VECTOR_KERNELS("avx2");
#endif
