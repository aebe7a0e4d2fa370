#include "engine/base/heap.h"

static bool precedes(const HeapEntry *a, const HeapEntry *b) {
    int order = rat_compare(a->key, b->key);
    return order != 0 ? order < 0 : a->item < b->item;
}

void heap_push(Heap *heap, Rat key, uint32_t item) {
    HEAP_PUSH(*heap, precedes, (HeapEntry){key, item});
}

HeapEntry heap_pop(Heap *heap) {
    return HEAP_POP(*heap, precedes);
}
