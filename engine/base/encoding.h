// Whole numbers as few bytes, for keys that stand for a marking or a state.
#pragma once
#include "engine/base/memory.h"

static inline void encode_unsigned(Bytes *out, uint64_t number) {
    VEC_RESERVE(*out, out->count + 10);
    for (; number >= 0x80; number >>= 7)
        out->items[out->count++] = (uint8_t)(number | 0x80);
    out->items[out->count++] = (uint8_t)number;
}

static inline uint64_t decode_unsigned(const uint8_t **bytes) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*bytes)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

static inline void encode_signed(Bytes *out, int64_t number) {
    encode_unsigned(out, ((uint64_t)number << 1) ^ (uint64_t)(number >> 63));
}

static inline int64_t decode_signed(const uint8_t **bytes) {
    uint64_t folded = decode_unsigned(bytes);
    return (int64_t)((folded >> 1) ^ -(folded & 1));
}
