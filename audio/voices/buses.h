// Where voices add their sound for one block: for each orbit and each of the desk's channels, what
// is heard directly and what is sent to the delay and the reverb. A bus costs nothing until it is
// used.
#pragma once
#include "audio/kernels/kernels.h"
#include "audio/voices/note.h"

typedef enum { BUS_DIRECT, BUS_DELAY, BUS_ROOM, BUS_KINDS } BusKind;
enum {
    // A note's `bus` is an orbit, or ORBITS plus a channel.
    DESK_CHANNELS = 52,
    BUSES = (ORBITS + DESK_CHANNELS) * BUS_KINDS,
    // Notes are dealt in turn into this many sets of buses, whatever the number of threads, so that
    // they are always added up in the same order.
    SHARES = 4,
};

typedef struct {
    uint64_t used[(BUSES + 63) / 64]; // a bit for each bus; clearing it empties them all
    Row sides[BUSES][2];
} Buses;

static inline size_t bus_index(int bus, BusKind kind) {
    return (size_t)bus * BUS_KINDS + kind;
}

static inline bool bus_is_used(const Buses *buses, size_t index) {
    return (buses->used[index / 64] >> index % 64) & 1;
}

// Marks the bus as used. False if it was not, so that its rows hold nothing yet and must be set.
static inline bool bus_claim(Buses *buses, size_t index) {
    bool was_used = bus_is_used(buses, index);
    buses->used[index / 64] |= UINT64_C(1) << index % 64;
    return was_used;
}

static inline void sides_add(const Kernels *kernels, Row sum[2], const Row sides[2]) {
    kernels->add(&sum[0], &sides[0]);
    kernels->add(&sum[1], &sides[1]);
}

// Moves all of a bus into the first share that uses it. NULL if none does.
static inline Row *buses_gather(const Kernels *kernels, Buses shares[SHARES], size_t index) {
    Row *sum = NULL;
    for (Buses *share = shares; share < shares + SHARES; share++) {
        if (!bus_is_used(share, index))
            continue;
        if (sum) {
            sides_add(kernels, sum, share->sides[index]);
            share->used[index / 64] &= ~(UINT64_C(1) << index % 64);
        } else {
            sum = share->sides[index];
        }
    }
    return sum;
}
