// Disjoint sets of small numbers, in an array of parents.
#pragma once
#include "engine/base/memory.h"

// Each number alone in its set. The caller frees it.
static inline uint32_t *sets_new(size_t count) {
    uint32_t *parents = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    return parents;
}

// The least member of the set.
static inline uint32_t sets_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = sets_find(parents, a);
    b = sets_find(parents, b);
    parents[MAX_OF(a, b)] = MIN_OF(a, b);
}
