// The performance that is playing, and the earlier ones whose history it can still be asked for.
#pragma once
#include "app/live/edition.h"
#include "engine/piece/performance.h"

// Bounds the memory of a long set. Beyond it, earlier times give the run from the initial marking.
enum { GENERATIONS_MAX = 16 };

typedef struct {
    Edition *edition;
    Performance *performance;
} Generation;

// Oldest first. All zeros is empty. It belongs to one thread at a time.
typedef VEC(Generation) Lineage;

// Takes the performance, and a reference of its own to the edition.
void lineage_add(Lineage *lineage, Generation generation, bool needs_past);
void lineage_free(Lineage *lineage);
