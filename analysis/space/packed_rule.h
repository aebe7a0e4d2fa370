// The firing rule under `orders`, compiled for one layout of packed markings. A table for each few
// bits of a marking says which of 64 transitions those bits allow, and a firing is one subtraction
// and one addition on each word that it changes. It never changes, so any thread may use it.
#pragma once
#include "analysis/space/effects.h"
#include "analysis/space/packed_layout.h"
#include "engine/base/hash.h"

typedef struct {
    const uint64_t *allowed; // for each value of the window
    uint32_t word;
    uint8_t shift, mask;
} Window;

typedef struct {
    uint64_t keep, take, give;
    uint64_t tops; // the highest bit of each field given to: a carry out of it is an overflow
    uint32_t word;
} Patch;

// Up to this many words, patching them all is faster than finding out which to.
enum { DENSE_WORDS_MAX = 3 };

// 64 transitions, as the bits of a word.
typedef struct {
    size_t first_window;
    uint64_t all;
    uint64_t moving; // those that may change the marking
    uint64_t wide;   // those that test a field too wide for a table
} RuleGroup;

typedef struct {
    PackedLayout layout;
    const Effects *effects;
    RuleGroup *groups; // and one more, where the windows end
    uint32_t group_count;
    VEC(Window) windows;
    VEC(Patch) patches; // up to DENSE_WORDS_MAX words, one for each word; else those that change
    size_t *first_patch;
    uint64_t *salts; // for hashing each word
    Arena tables;
} PackedRule;

// It takes over the layout, whose fields must be wide enough for any one firing's change.
PackedRule packed_rule_new(PackedLayout layout, const Effects *effects, uint32_t transition_count);
void packed_rule_free(PackedRule *rule);

// Narrows down which of a group's transitions its windows allow.
uint64_t packed_test_wide(const PackedRule *rule, uint32_t group, const uint64_t *marking,
                          uint64_t enabled);

// Sets bits of `overflow` if a field is too narrow for the result.
static inline uint64_t packed_patched(const Patch *patch, uint64_t word, uint64_t *overflow) {
    uint64_t left = (word & patch->keep) - patch->take, sum = left + patch->give;
    *overflow |= ((left & patch->give) | ((left | patch->give) & ~sum)) & patch->tops;
    return sum;
}

// A marking's hash is the sum of these over its words, so a firing updates it for little.
static inline uint64_t packed_word_hash(uint64_t salt, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(word ^ salt) * 0x9e3779b97f4a7c15U;
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) * salt;
}

static inline uint64_t packed_hash(const PackedRule *rule, const uint64_t *marking) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < rule->layout.words; i++)
        hash += packed_word_hash(rule->salts[i], marking[i]);
    return hash;
}
