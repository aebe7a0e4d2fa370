#include "engine/base/memory.h"

#include "engine/base/exhaustion.h"

#include <setjmp.h>

typedef struct {
    void *reserve;
    atomic_bool *cancel;
    void (*release)(void);
    jmp_buf abandon;
} MemoryAttempt;

static void (*exhausted)(void) = abort;
static _Thread_local MemoryAttempt *attempt;

void on_memory_exhausted(void (*end)(void)) {
    exhausted = end;
}

void on_attempt_abandoned(void (*release)(void)) {
    if (attempt)
        attempt->release = release;
}

static bool returns(void (*work)(void *context), void *context) {
    if (setjmp(attempt->abandon))
        return false;
    work(context);
    return true;
}

AttemptEnd memory_attempt(void (*work)(void *context), void *context, size_t reserve,
                          atomic_bool *cancel) {
    assert(!attempt && reserve > 0);
    MemoryAttempt own = {.reserve = malloc(reserve), .cancel = cancel};
    if (!own.reserve)
        return ATTEMPT_ABANDONED;
    attempt = &own;
    bool returned = returns(work, context);
    attempt = NULL;
    AttemptEnd end = !returned ? ATTEMPT_ABANDONED : own.reserve ? ATTEMPT_DONE : ATTEMPT_CANCELLED;
    free(own.reserve);
    return end;
}

// Returns only if the allocation is worth trying again.
static void run_short(void) {
    if (!attempt) {
        exhausted();
    } else if (attempt->reserve) {
        free(attempt->reserve);
        attempt->reserve = NULL;
        *attempt->cancel = true;
    } else {
        if (attempt->release)
            attempt->release();
        longjmp(attempt->abandon, 1);
    }
}

void *memory_zeroed(size_t count, size_t size) {
    void *block;
    while (!(block = calloc(count ? count : 1, size)))
        run_short();
    return block;
}

void *memory_resized(void *block, size_t count, size_t size) {
    size_t bytes;
    void *resized;
    while (__builtin_mul_overflow(count ? count : 1, size, &bytes) ||
           !(resized = realloc(block, bytes)))
        run_short();
    return resized;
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
