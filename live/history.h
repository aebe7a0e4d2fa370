// The performance that is playing, and the earlier ones that it may still be asked about. A voice
// under `slow`, for example, reads its net at times from before the last edit.
#pragma once
#include "engine/piece/performance.h"
#include "live/version.h"

// Bounds the memory of a long set. Beyond it, earlier times give the run from the initial marking.
enum { GENERATIONS_MAX = 16 };

// What plays from one edit or poke to the next.
typedef struct {
    Version *version;
    Performance *performance;
} Generation;

// Oldest first. All zeros is empty. It belongs to one thread at a time.
typedef VEC(Generation) History;

// Takes the performance, and a reference of its own to the version.
void history_add(History *history, Generation generation, bool needs_past);
void history_free(History *history);
