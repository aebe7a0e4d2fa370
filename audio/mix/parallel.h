// Shares work between threads, for rendering. The audio callback never uses it.
#pragma once
#include <stddef.h>

enum { THREADS_MAX = 64 };

// Calls `task` for each index below `count`, on this thread and up to `threads` − 1 others, and
// returns when all are done.
void parallel_for(size_t count, size_t threads, void (*task)(void *context, size_t index),
                  void *context);
