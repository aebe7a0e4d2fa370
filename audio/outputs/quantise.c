#include "audio/outputs/quantise.h"

#include "engine/base/hash.h"

#include <math.h>
#include <string.h>

typedef float Floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t Integers __attribute__((vector_size(16), aligned(4), may_alias));

static int32_t rounded(float steps, float full) {
    return isnan(steps) ? 0
                        : (int32_t)lrintf(steps > full - 1 ? full - 1
                                          : steps < -full  ? -full
                                                           : steps);
}

static float dither_at(uint64_t place) {
    uint64_t bits = hash_mix(0, place);
    return (float)((int32_t)(bits & 0xFFFF) - (int32_t)(bits >> 48)) / 0x1p16F;
}

size_t quantise_16(const float *values, int32_t *out, size_t count, uint64_t first_place) {
    size_t clipped = 0;
    for (size_t i = 0; i < count; i++) {
        float dither = values[i] == 0 ? 0 : dither_at(first_place + i);
        out[i] = rounded(values[i] * 0x1p15F + dither, 0x1p15F) * (1 << 16);
        clipped += fabsf(values[i]) > 1;
    }
    return clipped;
}

// Four at a time, for as long as they are in range. Returns how many that was.
static size_t quantise_24_quickly(const float *values, int32_t *out, size_t count) {
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        Floats four = *(const Floats *)(values + done);
        Floats size = (Floats)((Integers)four & INT32_MAX);
        Integers fits = size < 1 - 0x1p-23F;
        uint64_t halves[2];
        memcpy(halves, &fits, sizeof halves);
        if ((halves[0] & halves[1]) != UINT64_MAX)
            break;
        // A float of 2^23 or more has no room for a fraction, so the addition rounds.
        Floats steps =
            (Floats)((Integers)(size * 0x1p23F + 0x1p23F - 0x1p23F) | ((Integers)four & INT32_MIN));
        *(Integers *)(out + done) = __builtin_convertvector(steps * 256, Integers);
    }
    return done;
}

size_t quantise_24(const float *values, int32_t *out, size_t count) {
    size_t clipped = 0;
    for (size_t i = 0; (i += quantise_24_quickly(values + i, out + i, count - i)) < count; i++) {
        out[i] = rounded(values[i] * 0x1p23F, 0x1p23F) * (1 << 8);
        clipped += fabsf(values[i]) > 1;
    }
    return clipped;
}

size_t pack_24(int32_t *numbers, size_t count) {
    uint8_t *bytes = (uint8_t *)numbers;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t number = (uint32_t)numbers[i] >> 8;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        number = __builtin_bswap32(number);
#endif
        memcpy(bytes + 3 * i, &number, sizeof number);
    }
    return 3 * count;
}
