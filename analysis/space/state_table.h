// Finds a state's number from its hash, by open addressing. The states themselves are kept by its
// owner. A slot is four bytes: the number plus one in as many low bits as the table's size needs,
// and in the rest more of the hash, which saves looking at most states that are not the one.
#pragma once
#include "analysis/space/slab.h"

// Numbers must fit a slot.
#define STATES_MAX ((size_t)1 << 30)

typedef struct {
    Slab slab;
    uint32_t *slots;
    uint32_t mask;
} StateTable;

// The bytes of a table with room for that many states.
static inline size_t state_table_bytes(size_t states) {
    size_t slots = 64;
    while (slots / 3 * 2 < states)
        slots *= 2;
    return slots * sizeof(uint32_t);
}

static inline size_t state_table_room(const StateTable *table) {
    return ((size_t)table->mask + 1) / 3 * 2;
}

// Empties it, and makes room for that many. The old slots go first, so the two never add up.
static inline bool state_table_reset(StateTable *table, size_t states) {
    size_t bytes = state_table_bytes(states);
    Slab fresh = {0};
    if (!slab_reserve(&fresh, bytes, bytes))
        return false;
    slab_free(&table->slab);
    *table = (StateTable){fresh, fresh.bytes, (uint32_t)(bytes / sizeof(uint32_t) - 1)};
    return true;
}

static inline uint32_t *state_table_home(const StateTable *table, uint64_t hash) {
    return &table->slots[(hash >> 32) & table->mask];
}

// The number in a slot; UINT32_MAX if it is free.
static inline uint32_t state_table_number(const StateTable *table, uint32_t slot) {
    return (slot & table->mask) - 1;
}

static inline uint32_t state_table_entry(const StateTable *table, uint64_t hash, uint32_t number) {
    return ((uint32_t)hash & ~table->mask) | (number + 1);
}

// The number that a state most likely has, or else 0, found without a branch.
static inline size_t state_table_guess(const StateTable *table, uint64_t hash) {
    uint32_t difference =
        *state_table_home(table, hash) ^ state_table_entry(table, hash, UINT32_MAX);
    return difference - 1 < table->mask ? difference - 1 : 0;
}

typedef bool (*StateMatcher)(const void *wanted, uint32_t number);

// The slot that holds the state, or the free one where it belongs. With no matcher it is new.
static inline __attribute__((always_inline)) uint32_t *state_table_probe(const StateTable *table,
                                                                         uint64_t hash,
                                                                         StateMatcher matches,
                                                                         const void *wanted) {
    for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
        uint32_t *slot = &table->slots[at & table->mask];
        if (*slot == 0 || (matches && (*slot ^ (uint32_t)hash) <= table->mask &&
                           matches(wanted, state_table_number(table, *slot))))
            return slot;
    }
}

// Enters states 0 to `count` - 1 into an empty table, fetching their slots ahead of need.
static inline __attribute__((always_inline)) void
state_table_fill(const StateTable *table, size_t count,
                 uint64_t (*hash_of)(const void *owner, size_t number), const void *owner) {
    enum { AHEAD = 32 };
    uint64_t hashes[AHEAD];
    for (size_t i = 0; i < count + AHEAD; i++) {
        uint64_t *hash = &hashes[i % AHEAD];
        if (i >= AHEAD)
            *state_table_probe(table, *hash, NULL, NULL) =
                state_table_entry(table, *hash, (uint32_t)(i - AHEAD));
        if (i < count) {
            *hash = hash_of(owner, i);
            __builtin_prefetch(state_table_home(table, *hash), 1);
        }
    }
}
