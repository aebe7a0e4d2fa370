// Memory that is handed out piece by piece and given back all at once. All zeros is an empty arena.
#pragma once
#include "engine/base/memory.h"

typedef struct ArenaBlock ArenaBlock;
typedef struct {
    char *next;
    size_t room;
    size_t reserved; // bytes taken from the heap, for callers that enforce a limit
    ArenaBlock *blocks;
} Arena;

enum { ARENA_ALIGNMENT = 8 };

void arena_add_block(Arena *arena, size_t size);

// The bytes are not cleared.
static inline void *arena_take(Arena *arena, size_t size) {
    size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (size >= arena->room)
        arena_add_block(arena, size);
    void *start = arena->next;
    arena->next += size;
    arena->room -= size;
    return start;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *source, size_t count, size_t size);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The array's size is negative, and so an error, for a type that an arena cannot align.
#define ARENA_NEW(arena, Type, count)                                                              \
    ((Type *)arena_zeroed(                                                                         \
        arena, count, sizeof(char[_Alignof(Type) <= ARENA_ALIGNMENT ? (int)sizeof(Type) : -1])))
#define ARENA_COPY_VEC(arena, vec) arena_copy(arena, (vec).items, (vec).count, sizeof *(vec).items)

// Takes everything back but keeps the newest block, so steady use stops allocating.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
