#include "audio/kernels/kernel_sets.h"

#include "engine/base/memory.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// The byte before the memory says how far it is from the start of its allocation.
void *rows_allocate(size_t count, size_t size) {
    uint8_t *block = memory_zeroed(count * size + _Alignof(Row), 1);
    size_t shift = _Alignof(Row) - (uintptr_t)block % _Alignof(Row);
    block[shift - 1] = (uint8_t)shift;
    return block + shift;
}

void rows_free(void *memory) {
    uint8_t *bytes = memory;
    free(bytes - bytes[-1]);
}

const Kernels *kernels_available(size_t index) {
    const Kernels *sets[4];
    size_t count = 0;
#ifdef KERNELS_FOR_X86
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        sets[count++] = &avx512_kernels;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[count++] = &avx2_kernels;
#endif
    sets[count++] = &baseline_kernels;
    sets[count++] = &scalar_kernels;
    return index < count ? sets[index] : NULL;
}

uint64_t denormals_flush(void) {
    uint64_t former = 0;
#if defined(__SSE__)
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    former = _mm_getcsr();
    denormals_restore(former | FLUSH_RESULTS | FLUSH_OPERANDS);
#elif defined(__aarch64__)
    enum { FLUSH = 1 << 24 };
    __asm__ volatile("mrs %0, fpcr" : "=r"(former));
    denormals_restore(former | FLUSH);
#endif
    return former;
}

void denormals_restore(uint64_t former) {
#if defined(__SSE__)
    _mm_setcsr((unsigned)former);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(former));
#else
    (void)former;
#endif
}
