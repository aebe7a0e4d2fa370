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

// The bus's left and right rows, ready to be added to.
static inline Row *bus_open(Buses *buses, size_t index) {
    if (!bus_is_used(buses, index))
        memset(buses->sides[index], 0, sizeof buses->sides[index]);
    buses->used |= UINT64_C(1) << index;
    return buses->sides[index];
}
