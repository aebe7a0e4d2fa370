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

// The same for a VEC of anything else, ordered by a function that takes pointers to two entries.
#define HEAP_PUSH(heap, precedes, ...)                                                             \
    do {                                                                                           \
        VEC_PUSH(heap, __VA_ARGS__);                                                               \
        __typeof__(*(heap).items) *all_ = (heap).items, added_ = VEC_LAST(heap);                   \
        size_t at_ = (heap).count - 1;                                                             \
        for (; at_ > 0 && precedes(&added_, &all_[(at_ - 1) / 2]); at_ = (at_ - 1) / 2)            \
            all_[at_] = all_[(at_ - 1) / 2];                                                       \
        all_[at_] = added_;                                                                        \
    } while (0)
#define HEAP_POP(heap, precedes)                                                                   \
    ({                                                                                             \
        assert((heap).count > 0);                                                                  \
        size_t left_ = --(heap).count, at_ = 0;                                                    \
        __typeof__(*(heap).items) *all_ = (heap).items, top_ = all_[0], last_ = all_[left_];       \
        for (size_t child_; (child_ = 2 * at_ + 1) < left_; at_ = child_) {                        \
            child_ += child_ + 1 < left_ && precedes(&all_[child_ + 1], &all_[child_]);            \
            if (!precedes(&all_[child_], &last_))                                                  \
                break;                                                                             \
            all_[at_] = all_[child_];                                                              \
        }                                                                                          \
        all_[at_] = last_;                                                                         \
        top_;                                                                                      \
    })
