// A net's arcs seen from the places' side: which transitions touch each place.
#pragma once
#include "engine/net/net.h"

typedef struct {
    uint32_t *first, *transitions;
} Neighbours;

typedef struct {
    const uint32_t *items;
    size_t count;
} IndexSlice;

// `kinds` has the bit 1 << kind set for each kind of arc that counts. A transition appears once for
// each such arc, in order. Freed with neighbours_free.
Neighbours neighbours_of_places(const Net *net, unsigned kinds);
void neighbours_free(Neighbours *neighbours);

static inline IndexSlice neighbours_at(const Neighbours *neighbours, uint32_t place) {
    return (IndexSlice){neighbours->transitions + neighbours->first[place],
                        neighbours->first[place + 1] - neighbours->first[place]};
}
