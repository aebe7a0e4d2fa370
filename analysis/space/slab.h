// One growing block that may reach gigabytes. Unlike a VEC, it is never copied once it is large,
// costs only the pages in use, and says so when there is no more. All zeros is an empty one.
#pragma once
#include "engine/base/memory.h"

typedef struct {
    void *bytes;
    size_t size;
    bool settled; // it will not move again
} Slab;

// Makes room for `needed` bytes, of which the new ones are zero. It will never need more than
// `most`. False if it cannot.
bool slab_grow(Slab *slab, size_t needed, size_t most);
static inline bool slab_reserve(Slab *slab, size_t needed, size_t most) {
    return needed <= slab->size || slab_grow(slab, needed, most);
}
void slab_free(Slab *slab);
