#include "engine/base/key_set.h"

#include "engine/base/hash.h"

// A slot holds a key's number plus one, so that zero is a free slot.
static uint32_t *slot_for(const KeySet *set, Key wanted) {
    size_t mask = set->slot_count - 1;
    for (size_t at = wanted.hash & mask;; at = (at + 1) & mask) {
        if (set->slots[at] == 0)
            return &set->slots[at];
        const Key *key = &set->keys.items[set->slots[at] - 1];
        if (key->hash == wanted.hash && key->length == wanted.length &&
            (wanted.length == 0 || memcmp(key->bytes, wanted.bytes, wanted.length) == 0))
            return &set->slots[at];
    }
}

static Key key_of(const void *bytes, size_t length) {
    assert(length <= UINT32_MAX);
    return (Key){bytes, (uint32_t)length, (uint32_t)hash_bytes(bytes, length)};
}

static void grow(KeySet *set) {
    free(set->slots);
    set->slot_count = MAX_OF(set->slot_count * 2, 16);
    set->slots = NEW(uint32_t, set->slot_count);
    for (uint32_t i = 0; i < set->keys.count; i++)
        *slot_for(set, set->keys.items[i]) = i + 1;
}

uint32_t key_set_add(KeySet *set, const void *bytes, size_t length) {
    if (set->keys.count * 2 >= set->slot_count)
        grow(set);
    Key key = key_of(bytes, length);
    uint32_t *slot = slot_for(set, key);
    if (*slot == 0) {
        char *copy = arena_zeroed(&set->arena, length + 1, 1);
        key.bytes = length > 0 ? memcpy(copy, bytes, length) : copy;
        VEC_PUSH(set->keys, key);
        *slot = (uint32_t)set->keys.count;
    }
    return *slot - 1;
}

uint32_t key_set_find(const KeySet *set, const void *bytes, size_t length) {
    return set->slot_count > 0 ? *slot_for(set, key_of(bytes, length)) - 1 : NO_INDEX;
}

size_t key_set_bytes(const KeySet *set) {
    return set->arena.reserved + set->keys.capacity * sizeof(Key) +
           set->slot_count * sizeof(uint32_t);
}

void key_set_free(KeySet *set) {
    VEC_FREE(set->keys);
    free(set->slots);
    arena_free(&set->arena);
    *set = (KeySet){0};
}
