#include "analysis/space/slab.h"

#include <sys/mman.h>

enum { SMALL_SLAB_MAX = 1 << 19 };

// Asks for less when the system will not promise `*size`, as under a limit on address space.
static void *map_pages(size_t *size, size_t needed) {
    for (; *size >= needed; *size /= 2) {
        void *pages = mmap(NULL, *size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (pages == MAP_FAILED)
            continue;
#ifdef MADV_HUGEPAGE
        // Random access over small pages would miss the TLB every time.
        madvise(pages, *size, MADV_HUGEPAGE);
#endif
        return pages;
    }
    return NULL;
}

bool slab_grow(Slab *slab, size_t needed, size_t most) {
    if (slab->settled || needed > most)
        return false;
    if (needed <= SMALL_SLAB_MAX) {
        size_t size = MAX_OF(needed, 2 * slab->size);
        slab->bytes = memory_resized(slab->bytes, size, 1);
        memset((char *)slab->bytes + slab->size, 0, size - slab->size);
        slab->size = size;
        return true;
    }
    void *pages = map_pages(&most, needed);
    if (!pages)
        return false;
    if (slab->size > 0)
        memcpy(pages, slab->bytes, slab->size);
    free(slab->bytes);
    *slab = (Slab){pages, most, true};
    return true;
}

void slab_free(Slab *slab) {
    if (slab->settled)
        munmap(slab->bytes, slab->size);
    else
        free(slab->bytes);
    *slab = (Slab){0};
}
