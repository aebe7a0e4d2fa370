// Where voices add their sound for one block: for each orbit, what is heard directly and what is
// sent to its delay and its reverb. A bus costs nothing until it is used.
#pragma once
#include "audio/kernels/kernels.h"
#include "audio/voices/note.h"

typedef enum { BUS_DIRECT, BUS_DELAY, BUS_ROOM, BUS_KINDS } BusKind;
enum { BUSES = ORBITS * BUS_KINDS };

typedef struct {
    uint64_t used; // a bit for each bus; clearing it empties them all
    Row sides[BUSES][2];
} Buses;

static inline size_t bus_index(int orbit, BusKind kind) {
    return (size_t)orbit * BUS_KINDS + kind;
}

static inline bool bus_is_used(const Buses *buses, size_t index) {
    return (buses->used >> index) & 1;
}

// Marks the bus as used. False if it was not, so that its rows hold nothing yet and must be set.
static inline bool bus_claim(Buses *buses, size_t index) {
    bool was_used = bus_is_used(buses, index);
    buses->used |= UINT64_C(1) << index;
    return was_used;
}
