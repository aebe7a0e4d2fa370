#include "io/files/quantise.h"

#include "audio/effects/lanes.h"
#include "engine/base/hash.h"

#include <math.h>
#include <string.h>

static int32_t rounded(float steps, float full) {
    return isnan(steps) ? 0
                        : (int32_t)lrintf(steps > full - 1 ? full - 1
                                          : steps < -full  ? -full
                                                           : steps);
}

static int32_t noise_at(uint64_t place) {
    uint64_t bits = hash_mix(0, place);
    return (int32_t)(bits & 0xFFFF) - (int32_t)(bits >> 48);
}

// A float of 2^23 or more has no room for a fraction, so the addition rounds.
static Lanes lanes_rounded(Lanes steps) {
    return (Lanes)((LaneMask)(lanes_size(steps) + 0x1p23F - 0x1p23F) |
                   ((LaneMask)steps & INT32_MIN));
}

static void store_whole(int32_t *out, Lanes numbers) {
    LaneMask whole = __builtin_convertvector(numbers, LaneMask);
    memcpy(out, &whole, sizeof whole);
}

// These go four at a time, for as long as the values are in range, and return how many that was.
static size_t quantise_16_quickly(const float *values, int32_t *out, size_t count, uint64_t place) {
    size_t done = 0;
    for (; done + LANES <= count; done += LANES, place += LANES) {
        Lanes four = *(const Lanes *)(values + done), dither = {0};
        if (!lanes_all(lanes_size(four) < 1 - 0x1p-14F))
            break;
        if (!lanes_all(four == 0)) {
            LaneMask noise = {noise_at(place), noise_at(place + 1), noise_at(place + 2),
                              noise_at(place + 3)};
            dither = lanes_where(four != 0, __builtin_convertvector(noise, Lanes) * 0x1p-16F);
        }
        store_whole(out + done, lanes_rounded(four * 0x1p15F + dither) * 0x1p16F);
    }
    return done;
}

static size_t quantise_24_quickly(const float *values, int32_t *out, size_t count) {
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        Lanes four = *(const Lanes *)(values + done);
        if (!lanes_all(lanes_size(four) < 1 - 0x1p-23F))
            break;
        store_whole(out + done, lanes_rounded(four * 0x1p23F) * 0x1p8F);
    }
    return done;
}

size_t quantise_16(const float *values, int32_t *out, size_t count, uint64_t first_place) {
    size_t clipped = 0;
    for (size_t i = 0;
         (i += quantise_16_quickly(values + i, out + i, count - i, first_place + i)) < count; i++) {
        float dither = values[i] == 0 ? 0 : (float)noise_at(first_place + i) * 0x1p-16F;
        out[i] = rounded(values[i] * 0x1p15F + dither, 0x1p15F) * (1 << 16);
        clipped += fabsf(values[i]) > 1;
    }
    return clipped;
}

size_t quantise_24(const float *values, int32_t *out, size_t count) {
    size_t clipped = 0;
    for (size_t i = 0; (i += quantise_24_quickly(values + i, out + i, count - i)) < count; i++) {
        out[i] = rounded(values[i] * 0x1p23F, 0x1p23F) * (1 << 8);
        clipped += fabsf(values[i]) > 1;
    }
    return clipped;
}

static inline size_t pack(int32_t *numbers, size_t count, size_t width) {
    uint8_t *bytes = (uint8_t *)numbers;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t number = (uint32_t)numbers[i] >> (32 - 8 * width);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        number = __builtin_bswap32(number);
#endif
        memcpy(bytes + width * i, &number, sizeof number);
    }
    return width * count;
}

size_t pack_16(int32_t *numbers, size_t count) {
    return pack(numbers, count, 2);
}

size_t pack_24(int32_t *numbers, size_t count) {
    return pack(numbers, count, 3);
}
