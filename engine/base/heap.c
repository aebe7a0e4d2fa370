#include "engine/base/heap.h"

static bool precedes(const HeapEntry *a, const HeapEntry *b) {
    int order = rat_compare(a->key, b->key);
    return order != 0 ? order < 0 : a->item < b->item;
}

void heap_push(Heap *heap, Rat key, uint32_t item) {
    HeapEntry entry = {key, item};
    VEC_PUSH(*heap, entry);
    size_t at = heap->count - 1;
    for (; at > 0 && precedes(&entry, &heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
}

HeapEntry heap_pop(Heap *heap) {
    assert(heap->count > 0);
    HeapEntry top = heap->items[0], last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && precedes(&heap->items[child + 1], &heap->items[child]);
        if (!precedes(&heap->items[child], &last))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return top;
}
