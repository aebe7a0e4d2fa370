#include "engine/base/memory.h"

#include "engine/base/exhaustion.h"

static void (*exhausted)(void) = abort;

void on_memory_exhausted(void (*end)(void)) {
    exhausted = end;
}

static void *checked(void *block) {
    if (!block)
        exhausted();
    return block;
}

void *memory_zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *memory_resized(void *block, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes))
        exhausted();
    return checked(realloc(block, bytes));
}

void *memory_copied(const void *block, size_t count, size_t size) {
    void *copy = memory_resized(NULL, count, size);
    if (count > 0)
        memcpy(copy, block, count * size);
    return copy;
}

void *vec_grown(void *items, size_t *capacity, size_t needed, size_t size) {
    *capacity = MAX_OF(needed, MAX_OF(*capacity * 2, 4));
    return memory_resized(items, *capacity, size);
}

void memory_prefault(void *block, size_t size) {
    enum { SMALLEST_PAGE = 4096 };
    volatile char *bytes = block;
    for (size_t at = 0; at < size; at += SMALLEST_PAGE)
        bytes[at] = bytes[at];
    if (size > 0)
        bytes[size - 1] = bytes[size - 1];
}

int compare_indices(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}
