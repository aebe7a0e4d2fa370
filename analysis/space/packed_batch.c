#include "analysis/space/packed_batch.h"

// The loops are written once, and compiled apart for the commonest numbers of words. Each does one
// thing to many markings, so that few of its branches depend on them.
#define SPECIALISED static inline __attribute__((always_inline))
#define BY_WORDS(words, CALL)                                                                      \
    ((words) == 1 ? CALL(1) : (words) == 2 ? CALL(2) : (words) == 3 ? CALL(3) : CALL(words))

// How many edges ahead a slot is fetched, and then the marking that it names.
enum { SLOT_AHEAD = 32, MARKING_AHEAD = 12 };
// Sources are taken this many at a time, or fewer where each may have many or large successors.
enum { CHUNK_SOURCES = 64, CHUNK_WORDS = 4096 };

typedef struct {
    const uint64_t *sources;
    size_t count, words;
} Chunk;

static void find_enabled(const PackedRule *rule, uint32_t index, Chunk chunk,
                         uint64_t *restrict enabled) {
    const RuleGroup *group = &rule->groups[index];
    for (size_t i = 0; i < chunk.count; i++)
        enabled[i] = group->all;
    for (size_t w = group->first_window; w < group[1].first_window; w += 2) {
        // Two at a time halves the stores; the last may be taken twice.
        const Window a = rule->windows.items[w];
        const Window b = rule->windows.items[MIN_OF(w + 1, group[1].first_window - 1)];
        const uint64_t *source = chunk.sources;
        for (size_t i = 0; i < chunk.count; i++, source += chunk.words)
            enabled[i] &= a.allowed[source[a.word] >> a.shift & a.mask] &
                          b.allowed[source[b.word] >> b.shift & b.mask];
    }
    for (size_t i = 0; group->wide && i < chunk.count; i++)
        enabled[i] = packed_test_wide(rule, index, chunk.sources + i * chunk.words, enabled[i]);
}

// Until they are fired, the edges' targets hold their sources.
static void list_edges(PackedBatch *batch, const PackedRule *rule, Chunk chunk, bool list_loops) {
    size_t count = batch->edges.count, groups = rule->group_count;
    VEC_RESERVE(batch->edges, count + chunk.count * groups * 64);
    Edge *edges = batch->edges.items;
    for (uint32_t source = 0; source < chunk.count; source++) {
        size_t first = count, loops = 0;
        for (uint32_t group = 0; group < groups; group++) {
            uint64_t enabled = batch->enabled.items[group * chunk.count + source];
            uint64_t unlisted = list_loops ? 0 : enabled & ~rule->groups[group].moving;
            batch->fired.items[group] |= enabled;
            if (unlisted)
                loops += (size_t)__builtin_popcountll(unlisted);
            for (enabled ^= unlisted; enabled; enabled &= enabled - 1)
                edges[count++] = (Edge){source, group * 64 + (uint32_t)__builtin_ctzll(enabled)};
        }
        batch->degrees.items[batch->degrees.count++] =
            (Degree){(uint32_t)(count - first), (uint32_t)(count - first + loops)};
    }
    batch->edges.count = count;
}

// Of the chunk's edges, which start at `first`, keeps those that the chooser picks.
static void keep_chosen(PackedBatch *batch, const BatchOrder *order, Chunk chunk, size_t first) {
    VEC_RESERVE(batch->counts, order->rule->layout.place_count + 1);
    Degree *degree = batch->degrees.items + batch->degrees.count - chunk.count;
    const Edge *offered = batch->edges.items + first;
    batch->edges.count = first;
    for (uint32_t source = 0; source < chunk.count; source++, degree++) {
        batch->offered.count = 0;
        for (uint32_t i = 0; i < degree->listed; i++)
            VEC_PUSH(batch->offered, offered++->label);
        layout_unpack(&order->rule->layout, chunk.sources + source * chunk.words,
                      batch->counts.items);
        IndexSlice chosen =
            order->chooser.choose(order->chooser.context, batch->counts.items,
                                  (IndexSlice){batch->offered.items, batch->offered.count});
        VEC_EACH (transition, chosen)
            batch->edges.items[batch->edges.count++] = (Edge){source, *transition};
        degree->listed = (uint32_t)chosen.count;
    }
}

SPECIALISED bool fire_densely(PackedBatch *batch, const PackedRule *rule, Chunk chunk, size_t first,
                              size_t words) {
    const Edge *edges = batch->edges.items;
    const Patch *patches = rule->patches.items;
    uint64_t *restrict markings = batch->markings.items, *restrict hashes = batch->hashes.items;
    const uint64_t *salts = rule->salts;
    uint64_t overflow = 0;
    for (size_t i = first, end = batch->edges.count; i < end; i++) {
        const Patch *patch = patches + edges[i].label * words;
        const uint64_t *source = chunk.sources + edges[i].target * words;
        uint64_t hash = 0;
#pragma GCC unroll 4
        for (size_t w = 0; w < words; w++) {
            uint64_t word = packed_patched(patch + w, source[w], &overflow);
            markings[i * words + w] = word;
            hash += packed_word_hash(salts[w], word);
        }
        hashes[i] = hash;
    }
    return overflow != 0;
}

static bool fire_sparsely(PackedBatch *batch, const PackedRule *rule, Chunk chunk, size_t first) {
    uint64_t overflow = 0, source_hashes[CHUNK_SOURCES];
    for (size_t i = 0; i < chunk.count; i++)
        source_hashes[i] = packed_hash(rule, chunk.sources + i * chunk.words);
    for (size_t i = first; i < batch->edges.count; i++) {
        Edge edge = batch->edges.items[i];
        const uint64_t *source = chunk.sources + edge.target * chunk.words;
        uint64_t *next =
            memcpy(batch->markings.items + i * chunk.words, source, chunk.words * sizeof *source);
        uint64_t hash = source_hashes[edge.target];
        const Patch *end = rule->patches.items + rule->first_patch[edge.label + 1];
        for (const Patch *patch = rule->patches.items + rule->first_patch[edge.label]; patch < end;
             patch++) {
            uint64_t salt = rule->salts[patch->word], old = source[patch->word];
            uint64_t new = next[patch->word] = packed_patched(patch, old, &overflow);
            hash += packed_word_hash(salt, new) - packed_word_hash(salt, old);
        }
        batch->hashes.items[i] = hash;
    }
    return overflow != 0;
}

// Sets each edge's target to whether its marking is not among the recent ones.
SPECIALISED void flag_unseen(PackedBatch *batch, const BatchOrder *order, size_t first,
                             size_t words) {
    Edge *edges = batch->edges.items;
    const uint64_t *markings = batch->markings.items, *hashes = batch->hashes.items;
    uint64_t *restrict recent = order->recent;
    size_t mask = order->recent_mask;
    for (size_t i = first, end = batch->edges.count; i < end; i++) {
        uint64_t *remembered = recent + (hashes[i] >> 40 & mask) * words, difference = 0;
#pragma GCC unroll 4
        for (size_t w = 0; w < words; w++) {
            difference |= remembered[w] ^ markings[i * words + w];
            remembered[w] = markings[i * words + w];
        }
        edges[i].target = difference != 0;
    }
}

SPECIALISED void fire(PackedBatch *batch, const BatchOrder *order, Chunk chunk, size_t first,
                      size_t words) {
    batch->overflowed |= words <= DENSE_WORDS_MAX
                             ? fire_densely(batch, order->rule, chunk, first, words)
                             : fire_sparsely(batch, order->rule, chunk, first);
    if (order->recent)
        flag_unseen(batch, order, first, words);
}

static void add_chunk(PackedBatch *batch, const BatchOrder *order, Chunk chunk) {
    const PackedRule *rule = order->rule;
    for (uint32_t group = 0; group < rule->group_count; group++)
        find_enabled(rule, group, chunk, batch->enabled.items + group * chunk.count);
    size_t first = batch->edges.count;
    list_edges(batch, rule, chunk, !order->recent || order->chooser.choose);
    if (order->chooser.choose)
        keep_chosen(batch, order, chunk, first);
    VEC_RESERVE(batch->hashes, batch->edges.count + 1);
    VEC_RESERVE(batch->markings, batch->edges.count * chunk.words);
#define FIRE(words) fire(batch, order, chunk, first, words)
    BY_WORDS(chunk.words, FIRE);
}

// The list is padded, so that fetching ahead need not look for its end.
static void list_pending(PackedBatch *batch, bool all) {
    VEC_RESERVE(batch->pending, batch->edges.count + SLOT_AHEAD);
    const Edge *edges = batch->edges.items;
    uint32_t *pending = batch->pending.items;
    size_t count = 0;
    for (size_t i = 0, end = batch->edges.count; i < end; i++) {
        pending[count] = (uint32_t)i;
        count += all ? 1 : edges[i].target;
    }
    memset(pending + count, 0, SLOT_AHEAD * sizeof *pending);
    batch->pending.count = count;
}

void batch_fill(PackedBatch *batch, const BatchOrder *order) {
    size_t words = order->rule->layout.words, groups = MAX_OF(order->rule->group_count, 1);
    size_t at_once = MAX_OF(MIN_OF(CHUNK_WORDS / (words * groups), CHUNK_SOURCES), 1);
    VEC_RESERVE(batch->degrees, order->source_count);
    VEC_RESERVE(batch->enabled, groups * at_once);
    VEC_RESERVE(batch->fired, groups);
    memset(batch->fired.items, 0, groups * sizeof *batch->fired.items);
    batch->degrees.count = batch->edges.count = 0;
    batch->overflowed = false;
    for (size_t done = 0;
         done < order->source_count && batch->edges.count * words < order->words_wanted;
         done = batch->degrees.count)
        add_chunk(batch, order,
                  (Chunk){order->sources + done * words,
                          MIN_OF(at_once, order->source_count - done), words});
    list_pending(batch, !order->recent);
}

typedef struct {
    const uint64_t *marking, *markings;
    size_t words;
} SoughtMarking;

SPECIALISED bool is_wanted(const void *context, uint32_t number) {
    const SoughtMarking *wanted = context;
    uint64_t difference = 0;
    for (size_t i = 0; i < wanted->words; i++)
        difference |= wanted->marking[i] ^ wanted->markings[number * wanted->words + i];
    return difference == 0;
}

SPECIALISED size_t look_up(PackedBatch *batch, size_t words, StateTable table, uint64_t *markings,
                           size_t *count, size_t most) {
    const uint64_t *hashes = batch->hashes.items, *found = batch->markings.items;
    const uint32_t *pending = batch->pending.items;
    Edge *edges = batch->edges.items;
    size_t total = batch->pending.count, known = *count, done = 0;
    for (size_t ahead = 0; ahead < MIN_OF(total, SLOT_AHEAD); ahead++)
        __builtin_prefetch(state_table_home(&table, hashes[pending[ahead]]));
    for (; done < total; done++) {
        __builtin_prefetch(state_table_home(&table, hashes[pending[done + SLOT_AHEAD]]));
        __builtin_prefetch(
            markings + state_table_guess(&table, hashes[pending[done + MARKING_AHEAD]]) * words);
        size_t i = pending[done];
        SoughtMarking wanted = {found + i * words, markings, words};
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
    return done < total ? pending[done] : batch->edges.count;
}

size_t batch_look_up(PackedBatch *batch, uint32_t words, const StateTable *table,
                     uint64_t *markings, size_t *count, size_t most) {
#define LOOK_UP(words) look_up(batch, words, *table, markings, count, most)
    return BY_WORDS(words, LOOK_UP);
}

void batch_free(PackedBatch *batch) {
    VEC_FREE(batch->degrees);
    VEC_FREE(batch->edges);
    VEC_FREE(batch->hashes);
    VEC_FREE(batch->markings);
    VEC_FREE(batch->pending);
    VEC_FREE(batch->enabled);
    VEC_FREE(batch->counts);
    VEC_FREE(batch->offered);
    VEC_FREE(batch->fired);
}
