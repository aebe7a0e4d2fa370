// Numbers distinct byte strings 0, 1, 2… in order of arrival: a name table, or a set of states.
// It keeps its own copy of each key. All zeros is an empty set.
#pragma once
#include "engine/base/arena.h"

#define NO_INDEX UINT32_MAX

typedef struct {
    const char
        *bytes; // aligned as in an arena, followed by a zero byte, and valid until the set is freed
    uint32_t length;
    uint32_t hash;
} Key;

typedef struct {
    VEC(Key) keys;
    uint32_t *slots;
    size_t slot_count;
    Arena arena;
} KeySet;

// The key's number; it is new if that equals the former `keys.count`.
uint32_t key_set_add(KeySet *set, const void *bytes, size_t length);
// The key's number, or NO_INDEX.
uint32_t key_set_find(const KeySet *set, const void *bytes, size_t length);
size_t key_set_bytes(const KeySet *set);
void key_set_free(KeySet *set);
