// Four lanes: what every x86-64 and every ARM64 has.
#include "audio/kernels/kernel_sets.h"

#define LANES 4
#ifdef __aarch64__
#include <arm_neon.h>
#define FUSED_MULTIPLY_ADD(a, b, c) vfmaq_f32(c, a, b)
#define LESSER vminq_f32
#define GREATER vmaxq_f32
#elif defined(__SSE__)
#include <xmmintrin.h>
#define LESSER _mm_min_ps
#define GREATER _mm_max_ps
#endif
#include "audio/kernels/vector_kernels.h"

const Kernels baseline_kernels = VECTOR_KERNELS("baseline");
