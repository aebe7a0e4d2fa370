// A set of small numbers, one bit each. Whoever makes one frees it with free().
#pragma once
#include "engine/base/memory.h"

typedef uint64_t Bits;

static inline size_t bits_words(size_t count) {
    return (count + 63) / 64;
}
static inline Bits *bits_new(size_t count) {
    return NEW(Bits, bits_words(count) + 1);
}
static inline bool bits_has(const Bits *bits, size_t index) {
    return bits[index / 64] >> (index % 64) & 1;
}
static inline void bits_add(Bits *bits, size_t index) {
    bits[index / 64] |= UINT64_C(1) << (index % 64);
}
