#include "analysis/space/packed_batch.h"

// The loops are written once, and compiled apart for the commonest numbers of words.
#define SPECIALISED static inline __attribute__((always_inline))

// How many edges ahead a slot is fetched, and then the marking that it names.
enum { SLOT_AHEAD = 24, MARKING_AHEAD = 8 };

static void make_room(Batch *batch, size_t edges, uint32_t words) {
    VEC_RESERVE(batch->edges, edges);
    VEC_RESERVE(batch->hashes, batch->edges.capacity + SLOT_AHEAD);
    VEC_RESERVE(batch->markings, batch->edges.capacity * words);
}

SPECIALISED uint64_t fire(const PackedRule *rule, uint32_t words, uint32_t transition,
                          const uint64_t *restrict source, uint64_t hash, uint64_t *restrict next,
                          uint64_t *overflow) {
    if (words == 1) {
        next[0] = packed_patched(&rule->patches.items[transition], source[0], overflow);
        return packed_word_hash(rule->salts[0], next[0]);
    }
    memcpy(next, source, words * sizeof *next);
    const Patch *patch = rule->patches.items + rule->first_patch[transition];
    const Patch *end = rule->patches.items + rule->first_patch[transition + 1];
    do {
        uint64_t salt = rule->salts[patch->word], old = source[patch->word];
        uint64_t new = next[patch->word] = packed_patched(patch, old, overflow);
        hash += packed_word_hash(salt, new) - packed_word_hash(salt, old);
    } while (++patch < end);
    return hash;
}

SPECIALISED void fill(Batch *batch, const BatchOrder *order, uint32_t words) {
    // A copy, which the compiler knows that no store below can change.
    const PackedRule rule = *order->rule;
    size_t count = 0, done = 0;
    uint64_t overflow = 0;
    for (; done < order->source_count && count * words < order->words_wanted; done++) {
        const uint64_t *source = order->sources + done * words;
        uint64_t hash = words == 1 ? 0 : packed_hash(&rule, source);
        size_t first = count, loops = 0;
        for (uint32_t group = 0; group < rule.group_count; group++) {
            uint64_t enabled = packed_enabled(&rule, group, source);
            batch->fired.items[group] |= enabled;
            if (!order->list_loops && (enabled & ~rule.groups[group].moving)) {
                loops += (size_t)__builtin_popcountll(enabled & ~rule.groups[group].moving);
                enabled &= rule.groups[group].moving;
            }
            if (count + 64 > batch->edges.capacity)
                make_room(batch, count + 64, words);
            Edge *edges = batch->edges.items;
            uint64_t *hashes = batch->hashes.items, *markings = batch->markings.items;
            for (; enabled; enabled &= enabled - 1, count++) {
                uint32_t transition = group * 64 + (uint32_t)__builtin_ctzll(enabled);
                edges[count].label = transition;
                hashes[count] = fire(&rule, words, transition, source, hash,
                                     markings + count * words, &overflow);
            }
        }
        batch->degrees.items[done] =
            (Degree){(uint32_t)(count - first), (uint32_t)(count - first + loops)};
    }
    batch->degrees.count = done;
    batch->edges.count = count;
    batch->overflowed = overflow != 0;
}

void batch_fill(Batch *batch, const BatchOrder *order) {
    uint32_t words = order->rule->layout.words, groups = order->rule->group_count;
    make_room(batch, 1, words);
    VEC_RESERVE(batch->degrees, order->source_count);
    VEC_RESERVE(batch->fired, groups + 1);
    memset(batch->fired.items, 0, groups * sizeof *batch->fired.items);
    if (words == 1)
        fill(batch, order, 1);
    else if (words == 2)
        fill(batch, order, 2);
    else
        fill(batch, order, words);
    memset(batch->hashes.items + batch->edges.count, 0, SLOT_AHEAD * sizeof(uint64_t));
}

typedef struct {
    const uint64_t *marking, *markings;
    size_t words;
} Wanted;

SPECIALISED bool is_wanted(const void *context, uint32_t number) {
    const Wanted *wanted = context;
    uint64_t difference = 0;
    for (size_t i = 0; i < wanted->words; i++)
        difference |= wanted->marking[i] ^ wanted->markings[number * wanted->words + i];
    return difference == 0;
}

SPECIALISED size_t look_up(Batch *batch, size_t words, StateTable table, uint64_t *markings,
                           size_t *count, size_t most) {
    const uint64_t *hashes = batch->hashes.items, *found = batch->markings.items;
    Edge *edges = batch->edges.items;
    size_t total = batch->edges.count, known = *count, i = 0;
    for (size_t ahead = 0; ahead < MIN_OF(total, SLOT_AHEAD); ahead++)
        __builtin_prefetch(state_table_home(&table, hashes[ahead]));
    for (; i < total; i++) {
        __builtin_prefetch(state_table_home(&table, hashes[i + SLOT_AHEAD]));
        // One past the likely marking's number, so that a free slot needs no branch.
        size_t likely = *state_table_home(&table, hashes[i + MARKING_AHEAD]) & table.mask;
        __builtin_prefetch(markings + (likely - (likely > 0)) * words);
        Wanted wanted = {found + i * words, markings, words};
        uint32_t *slot = state_table_probe(&table, hashes[i], is_wanted, &wanted);
        if (*slot == 0) {
            if (known == most)
                break;
            memcpy(markings + known * words, wanted.marking, words * sizeof *markings);
            *slot = state_table_entry(&table, hashes[i], (uint32_t)known++);
        }
        edges[i].target = state_table_number(&table, *slot);
    }
    *count = known;
    return i;
}

size_t batch_look_up(Batch *batch, uint32_t words, const StateTable *table, uint64_t *markings,
                     size_t *count, size_t most) {
    if (words == 1)
        return look_up(batch, 1, *table, markings, count, most);
    if (words == 2)
        return look_up(batch, 2, *table, markings, count, most);
    return look_up(batch, words, *table, markings, count, most);
}

void batch_free(Batch *batch) {
    VEC_FREE(batch->degrees);
    VEC_FREE(batch->edges);
    VEC_FREE(batch->hashes);
    VEC_FREE(batch->markings);
    VEC_FREE(batch->fired);
}
