// A priority queue of numbers: a binary heap with the least key on top. All zeros is an empty one.
#pragma once
#include "engine/base/memory.h"
#include "engine/base/rat.h"

typedef struct {
    Rat key;
    uint32_t item; // of two with one key, the lower comes first
} HeapEntry;

typedef VEC(HeapEntry) Heap;

void heap_push(Heap *heap, Rat key, uint32_t item);
HeapEntry heap_pop(Heap *heap);
