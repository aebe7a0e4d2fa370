// Heap allocation and growable arrays. Input is bounded by named limits long before memory is, so
// running out here aborts; code that takes memory by the gigabyte calls malloc and checks it.
#pragma once
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

// All three return memory that the caller frees with free().
void *memory_zeroed(size_t count, size_t size);
void *memory_resized(void *block, size_t count, size_t size);
void *memory_copied(const void *block, size_t count, size_t size);
#define NEW(Type, count) ((Type *)memory_zeroed(count, sizeof(Type)))

// Has the system supply a block's pages now, so that a thread that must not wait finds them there.
// The contents stay as they are, but no other thread may be using them.
void memory_prefault(void *block, size_t size);

// A growable array; all zeros is an empty one.
#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *vec_grown(void *items, size_t *capacity, size_t needed, size_t size);
#define VEC_RESERVE(vec, needed)                                                                   \
    ((void)((needed) > (vec).capacity &&                                                           \
            ((vec).items = vec_grown((vec).items, &(vec).capacity, needed, sizeof *(vec).items))))
#define VEC_PUSH(vec, ...)                                                                         \
    do {                                                                                           \
        VEC_RESERVE(vec, (vec).count + 1);                                                         \
        (vec).items[(vec).count] = (__VA_ARGS__);                                                  \
        (vec).count++;                                                                             \
    } while (0)
#define VEC_APPEND(vec, source, added)                                                             \
    do {                                                                                           \
        size_t added_ = (added);                                                                   \
        if (added_ > 0) {                                                                          \
            VEC_RESERVE(vec, (vec).count + added_);                                                \
            memcpy((vec).items + (vec).count, source, added_ * sizeof *(vec).items);               \
            (vec).count += added_;                                                                 \
        }                                                                                          \
    } while (0)
#define VEC_ASSIGN(vec, other)                                                                     \
    do {                                                                                           \
        (vec).count = 0;                                                                           \
        VEC_APPEND(vec, (other).items, (other).count);                                             \
    } while (0)
#define VEC_SORT(vec, compare)                                                                     \
    ((vec).count > 1 ? qsort((vec).items, (vec).count, sizeof *(vec).items, compare) : (void)0)
#define VEC_EQUAL(a, b)                                                                            \
    ((a).count == (b).count &&                                                                     \
     ((a).count == 0 || memcmp((a).items, (b).items, (a).count * sizeof *(a).items) == 0))
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_FREE(vec)                                                                              \
    (free((vec).items), (vec).items = NULL, (void)((vec).count = (vec).capacity = 0))
// Serves anything with `items` and `count`. The body must not grow the array.
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec).items) *item = (vec).items; item && item < (vec).items + (vec).count;   \
         item++)

typedef VEC(uint8_t) Bytes;
typedef VEC(uint32_t) Indices;

// For qsort callbacks.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
int compare_indices(const void *a, const void *b);

// Binary search: the first index `i` from `low` at which `is_before` is false, or else `high`. It
// must stay false from there on.
#define FIRST_NOT_BEFORE(i, low, high, is_before)                                                  \
    ({                                                                                             \
        size_t low_ = (low);                                                                       \
        for (size_t high_ = (high); low_ < high_;) {                                               \
            size_t i = (low_ + high_) / 2;                                                         \
            if (is_before)                                                                         \
                low_ = i + 1;                                                                      \
            else                                                                                   \
                high_ = i;                                                                         \
        }                                                                                          \
        low_;                                                                                      \
    })
