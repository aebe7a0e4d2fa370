#include "audio/mix/bus_repeater.h"

#include <assert.h>

// Leaves the sum of the bus's shares in the first.
static Row *merge_shares(Buses shares[SHARES], size_t bus) {
    Row *sum = shares[0].sides[bus];
    if (!bus_claim(&shares[0], bus))
        memset(sum, 0, 2 * sizeof *sum);
    for (size_t share = 1; share < SHARES; share++) {
        if (!bus_is_used(&shares[share], bus))
            continue;
        Row *sides = shares[share].sides[bus];
        for (size_t side = 0; side < 2; side++)
            for (size_t n = 0; n < BLOCK_FRAMES; n++)
                sum[side].at[n] += sides[side].at[n];
        memset(sides, 0, 2 * sizeof *sides);
    }
    return sum;
}

void bus_repeater_process(BusRepeater *repeater, Buses shares[SHARES], int64_t frame) {
    assert(repeater->period > 0 && frame >= 0);
    for (size_t bus = 0; bus < BUSES; bus++) {
        for (size_t share = 0; share < SHARES && !repeater->sums[bus]; share++)
            if (bus_is_used(&shares[share], bus))
                repeater->sums[bus] = memory_zeroed((size_t)repeater->period, sizeof(float[2]));
        if (!repeater->sums[bus])
            continue;
        Row *sides = merge_shares(shares, bus);
        int64_t at = frame % repeater->period;
        for (size_t n = 0; n < BLOCK_FRAMES; n++, at = at + 1 < repeater->period ? at + 1 : 0)
            for (size_t side = 0; side < 2; side++)
                sides[side].at[n] = repeater->sums[bus][at][side] += sides[side].at[n];
    }
}

void bus_repeater_free(BusRepeater *repeater) {
    for (size_t bus = 0; bus < BUSES; bus++)
        free(repeater->sums[bus]);
}
