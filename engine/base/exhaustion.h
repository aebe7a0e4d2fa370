// Running out of memory aborts, unless the program has chosen another way to end, or the thread is
// making an attempt that can be given up.
#pragma once
#include <stdatomic.h>
#include <stddef.h>

// Call it before any thread is started. `end` must not return, nor allocate.
void on_memory_exhausted(void (*end)(void));

typedef enum {
    ATTEMPT_DONE,
    ATTEMPT_CANCELLED, // memory ran short, and the work returned by itself
    ATTEMPT_ABANDONED, // it never returned: what it took is lost, and what it changed is unusable
} AttemptEnd;

// Does work that the process can live without, on this thread alone. `reserve` bytes are set aside
// first. If an allocation fails they are given back and `cancel` is set, so that the work can wind
// down and free what it holds. If another fails, the work is abandoned.
AttemptEnd memory_attempt(void (*work)(void *context), void *context, size_t reserve,
                          atomic_bool *cancel);
// For work that holds a lock while it allocates: `release` is called if this thread's attempt is
// abandoned, until it is replaced by NULL.
void on_attempt_abandoned(void (*release)(void));
