#include "engine/base/arena.h"

#include "engine/base/text.h"

struct ArenaBlock {
    ArenaBlock *older;
    size_t size;
    char bytes[];
};

// Blocks double up to a size at which the unused end of one no longer matters.
enum { FIRST_BLOCK = 1024, LARGEST_STEP = 8 << 20 };

void arena_add_block(Arena *arena, size_t size) {
    size_t step = MIN_OF(MAX_OF(arena->reserved, FIRST_BLOCK), LARGEST_STEP);
    size = MAX_OF(size + ARENA_ALIGNMENT, step);
    ArenaBlock *block = memory_resized(NULL, 1, sizeof *block + size);
    block->older = arena->blocks;
    block->size = size;
    *arena = (Arena){block->bytes, size, arena->reserved + size, block};
}

void *arena_zeroed(Arena *arena, size_t count, size_t size) {
    return memset(arena_take(arena, count * size), 0, count * size);
}

void *arena_copy(Arena *arena, const void *source, size_t count, size_t size) {
    void *copy = arena_take(arena, count * size);
    return count > 0 ? memcpy(copy, source, count * size) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_copy(arena, text_string(&text), text.count + 1, 1);
    VEC_FREE(text);
    return copy;
}

void arena_reset(Arena *arena) {
    ArenaBlock *kept = arena->blocks;
    if (!kept)
        return;
    arena->blocks = kept->older;
    arena_free(arena);
    kept->older = NULL;
    *arena = (Arena){kept->bytes, kept->size, kept->size, kept};
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    *arena = (Arena){0};
}
