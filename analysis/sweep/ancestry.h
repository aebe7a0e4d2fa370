// For the sweep-line method: how each marking that is still to be visited was reached, so that a
// trace can be given. A step is kept only while some such marking descends from it, so this tree is
// far smaller than all that has been visited.
#pragma once
#include "analysis/reduce/route.h"

typedef struct {
    uint32_t parent; // or for an unused one, the next unused one plus one
    uint32_t holders;
    RouteStep step;
} Lineage;

// All zeros is an empty one.
typedef struct {
    VEC(Lineage) lineages;
    uint32_t unused; // plus one
} Ancestry;

// The caller holds the result. The start's parent is NO_INDEX, and its step means nothing.
uint32_t ancestry_add(Ancestry *ancestry, uint32_t parent, RouteStep step);
// NO_INDEX is allowed.
void ancestry_release(Ancestry *ancestry, uint32_t lineage);
Route ancestry_route(const Ancestry *ancestry, uint32_t lineage);

static inline size_t ancestry_bytes(const Ancestry *ancestry) {
    return ancestry->lineages.capacity * sizeof(Lineage);
}
static inline void ancestry_free(Ancestry *ancestry) {
    VEC_FREE(ancestry->lineages);
}
