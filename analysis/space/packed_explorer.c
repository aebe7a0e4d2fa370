// Explores a net of black tokens with its markings packed into bit fields. The fields start as
// narrow as they can be, and all markings are laid out again when one overflows.
#include "analysis/space/packed_batch.h"

#include <pthread.h>

// A batch fits the first cache, unless another thread makes it: then it must be worth a thread.
enum { BATCH_SOURCES = 1024, BATCH_WORDS = 4096, SHARED_SOURCES = 16384, SHARED_WORDS = 1 << 17 };
// Recent markings fit the second cache.
enum { RECENT_WORDS = 1 << 16 };
// The rule's tables take up to 2 KB for each arc.
enum { PACKED_ARCS_MAX = 1 << 19 };
// Enough states for look-ups to overlap, and how near one must be to the last to start a block.
enum { LISTED_SOURCES = 64, NEIGHBOURLY = 4 };

typedef struct {
    Explorer explorer;
    Effects effects;
    PackedRule rule;
    Slab markings;
    StateTable table;
    uint64_t *recent; // see BatchOrder
    size_t recent_count;
    PackedBatch batch;
    PackedBatch listed; // edges that were asked for again, of the states from `listed_first` on
    size_t listed_first, listed_ends[LISTED_SOURCES + 1];
    PackedBatch ahead; // the next one, if it has sources
    BatchOrder ahead_order;
    Marking unpacked;
} Packed;

static uint64_t *marking_at(const Packed *packed, size_t state) {
    return (uint64_t *)packed->markings.bytes + state * packed->rule.layout.words;
}

static inline uint64_t hash_at(const void *packed, size_t state) {
    return packed_hash(&((const Packed *)packed)->rule, marking_at(packed, state));
}

// Makes room for that many markings of that many words, or stops the search.
static bool reserve(Packed *packed, size_t count, uint32_t words) {
    Space *space = packed->explorer.space;
    size_t bytes = count * words * sizeof(uint64_t);
    if (!space_affords(space, bytes + state_table_bytes(count) + packed->rule.tables.reserved))
        return false;
    bool rehash = count > state_table_room(&packed->table);
    if (!slab_reserve(&packed->markings, bytes, space_memory_limit(space)) ||
        (rehash && !state_table_reset(&packed->table, count))) {
        space->stop = STOP_MEMORY;
        return false;
    }
    if (rehash)
        state_table_fill(&packed->table, space->count, hash_at, packed);
    return true;
}

// A layout for those counts, and for the change that any one firing makes.
static PackedLayout layout_holding(Packed *packed, int64_t *largest) {
    VEC_EACH (effect, packed->effects.all)
        largest[effect->place] |= llabs(effect->change);
    return layout_for(largest, packed->unpacked.net->place_count);
}

static const Marking *unpack(Explorer *explorer, uint32_t state) {
    Packed *packed = (Packed *)explorer;
    layout_unpack(&packed->rule.layout, marking_at(packed, state), packed->unpacked.counts);
    return &packed->unpacked;
}

// For each place, a count with every bit set that any known marking or the batch needs.
static int64_t *counts_needed(Packed *packed) {
    Space *space = packed->explorer.space;
    const PackedLayout *layout = &packed->rule.layout;
    uint64_t *used = NEW(uint64_t, layout->words);
    for (size_t state = 0; state < space->count; state++)
        for (uint32_t i = 0; i < layout->words; i++)
            used[i] |= marking_at(packed, state)[i];
    int64_t *needed = NEW(int64_t, layout->place_count);
    layout_unpack(layout, used, needed);
    free(used);
    const Edge *edge = packed->batch.edges.items;
    for (size_t i = 0; i < packed->batch.degrees.count; i++)
        for (uint32_t left = packed->batch.degrees.items[i].listed; left > 0; left--) {
            EffectList effects = effects_at(&packed->effects, edge++->label);
            const uint64_t *source = marking_at(packed, space->expanded + i);
            VEC_EACH (effect, effects)
                needed[effect->place] |=
                    effect_applied(effect, field_read(layout->fields[effect->place], source));
        }
    return needed;
}

static void widen(Packed *packed) {
    Space *space = packed->explorer.space;
    const Net *net = space->search.net;
    int64_t *needed = counts_needed(packed);
    for (uint32_t p = 0; p < net->place_count; p++)
        if (needed[p] >= TOKENS_MAX) {
            failure_set(&space->failure, net->places[p].at, "`%s` would hold too many tokens",
                        net->places[p].name);
            space->stop = STOP_FAILED;
        }
    PackedLayout layout = layout_holding(packed, needed);
    free(needed);
    if (space->stop || !reserve(packed, space->count, layout.words)) {
        free(layout.fields);
        return;
    }
    layout_convert(&packed->rule.layout, &layout, packed->markings.bytes, space->count);
    packed->recent_count = 0;
    packed_rule_free(&packed->rule);
    packed->rule = packed_rule_new(layout, &packed->effects, net->transition_count);
    memset(packed->table.slots, 0, ((size_t)packed->table.mask + 1) * sizeof(uint32_t));
    state_table_fill(&packed->table, space->count, hash_at, packed);
}

static BatchOrder order_from(const Packed *packed, size_t first, bool shared) {
    const Space *space = packed->explorer.space;
    return (BatchOrder){&packed->rule,
                        marking_at(packed, first),
                        MIN_OF(space->count - first, shared ? SHARED_SOURCES : BATCH_SOURCES),
                        shared ? SHARED_WORDS : BATCH_WORDS,
                        packed->recent,
                        packed->recent_count - 1,
                        space->search.chooser};
}

static void *fill_ahead(void *context) {
    Packed *packed = context;
    batch_fill(&packed->ahead, &packed->ahead_order);
    return NULL;
}

// Looks the batch up, while another thread makes the next from states that are known already.
static size_t look_up(Packed *packed) {
    Space *space = packed->explorer.space;
    size_t next = space->expanded + packed->batch.degrees.count;
    packed->ahead_order = order_from(packed, next, true);
    pthread_t helper;
    bool helped = space->search.effort.threads > 1 && space->count - next >= SHARED_SOURCES / 2 &&
                  pthread_create(&helper, NULL, fill_ahead, packed) == 0;
    size_t done = batch_look_up(&packed->batch, packed->rule.layout.words, &packed->table,
                                packed->markings.bytes, &space->count, space_state_limit(space));
    if (helped)
        pthread_join(helper, NULL);
    return done;
}

// It grows with the space, so that a small search pays little for it.
static void renew_recent(Packed *packed) {
    const Space *space = packed->explorer.space;
    size_t words = packed->rule.layout.words, count = 1;
    while (count < space->count && 2 * count * words <= RECENT_WORDS)
        count *= 2;
    if (space_keeps_edges(space) || count == packed->recent_count)
        return;
    packed->recent = memory_resized(packed->recent, count * words, sizeof(uint64_t));
    packed->recent_count = count;
    for (size_t i = 0; i < count; i++)
        memcpy(packed->recent + i * words, marking_at(packed, 0), words * sizeof(uint64_t));
}

static void take_next_batch(Packed *packed) {
    renew_recent(packed);
    if (packed->ahead.degrees.count == 0) {
        BatchOrder order = order_from(packed, packed->explorer.space->expanded, false);
        batch_fill(&packed->batch, &order);
        return;
    }
    PackedBatch spent = packed->batch;
    packed->batch = packed->ahead;
    packed->ahead = spent;
    packed->ahead.degrees.count = 0;
}

static Expansion expand(Explorer *explorer) {
    Packed *packed = (Packed *)explorer;
    Space *space = explorer->space;
    PackedBatch *batch = &packed->batch;
    take_next_batch(packed);
    if (batch->overflowed) {
        widen(packed);
        return (Expansion){0};
    }
    for (uint32_t group = 0; group < packed->rule.group_count; group++)
        space->fired[group] |= batch->fired.items[group];
    size_t most = MIN_OF(space->count + batch->edges.count, space_state_limit(space));
    if (!reserve(packed, most, packed->rule.layout.words))
        return (Expansion){0};
    size_t done = look_up(packed), sources = batch->degrees.count;
    for (size_t listed = batch->edges.count; listed > done;) {
        listed -= batch->degrees.items[--sources].listed;
        space->stop = STOP_BUDGET;
    }
    return (Expansion){batch->degrees.items, sources, {batch->edges.items, done}};
}

static void list_again(Packed *packed, size_t first, size_t count) {
    Space *space = packed->explorer.space;
    PackedBatch *batch = &packed->listed;
    size_t known = space->count;
    batch_fill(batch, &(BatchOrder){&packed->rule, marking_at(packed, first), count, SIZE_MAX,
                                    .chooser = space->search.chooser});
    batch_look_up(batch, packed->rule.layout.words, &packed->table, packed->markings.bytes, &known,
                  known);
    packed->listed_first = first;
    for (size_t i = 0; i < count; i++)
        packed->listed_ends[i + 1] = packed->listed_ends[i] + batch->degrees.items[i].listed;
}

// A caller that goes from state to neighbouring state gets them a block at a time.
static Edges edges(Explorer *explorer, uint32_t state) {
    Packed *packed = (Packed *)explorer;
    size_t first = packed->listed_first, count = packed->listed.degrees.count;
    if (state - first >= count) {
        size_t block = state - state % LISTED_SOURCES;
        if (state + NEIGHBOURLY >= first && state < first + count + NEIGHBOURLY)
            list_again(packed, block, MIN_OF(LISTED_SOURCES, explorer->space->expanded - block));
        else
            list_again(packed, state, 1);
    }
    const size_t *ends = packed->listed_ends + (state - packed->listed_first);
    return (Edges){packed->listed.edges.items + ends[0], ends[1] - ends[0]};
}

static int64_t tokens(Explorer *explorer, uint32_t state, uint32_t place) {
    Packed *packed = (Packed *)explorer;
    return field_read(packed->rule.layout.fields[place], marking_at(packed, state));
}

static bool is_enabled(Explorer *explorer, uint32_t state, uint32_t transition) {
    EffectList effects = effects_at(&((Packed *)explorer)->effects, transition);
    VEC_EACH (effect, effects) {
        int64_t count = tokens(explorer, state, effect->place);
        if (count < effect->least || count > effect->most)
            return false;
    }
    return true;
}

static __int128 extremes(Explorer *explorer, int64_t *least, int64_t *most) {
    Packed *packed = (Packed *)explorer;
    return layout_extremes(&packed->rule.layout, packed->markings.bytes, explorer->space->count,
                           least, most);
}

static void free_packed(Explorer *explorer) {
    Packed *packed = (Packed *)explorer;
    effects_free(&packed->effects);
    packed_rule_free(&packed->rule);
    slab_free(&packed->markings);
    slab_free(&packed->table.slab);
    free(packed->recent);
    batch_free(&packed->batch);
    batch_free(&packed->listed);
    batch_free(&packed->ahead);
    marking_free(&packed->unpacked);
    free(packed);
}

static bool can_pack(const Search *search) {
    size_t arcs = 0;
    for (uint32_t t = 0; t < search->net->transition_count; t++)
        arcs += search->net->transitions[t].first_arc[ARC_KINDS];
    return search->view == VIEW_ORDERS && !search->never_pack && !search->watched &&
           !search->ceilings && arcs <= PACKED_ARCS_MAX && net_is_plain(search->net);
}

Explorer *packed_explorer_new(Space *space) {
    if (!can_pack(&space->search))
        return NULL;
    const Net *net = space->search.net;
    Packed *packed = NEW(Packed, 1);
    packed->explorer = (Explorer){.space = space,
                                  .expand = expand,
                                  .edges = edges,
                                  .marking = unpack,
                                  .tokens = tokens,
                                  .is_enabled = is_enabled,
                                  .free = free_packed,
                                  .extremes = extremes};
    packed->effects = effects_of_net(net);
    packed->unpacked = marking_initial(net);
    if (space->search.start)
        marking_assign(&packed->unpacked, &space->search.start->present);
    int64_t *needed = memory_copied(packed->unpacked.counts, net->place_count, sizeof *needed);
    packed->rule =
        packed_rule_new(layout_holding(packed, needed), &packed->effects, net->transition_count);
    free(needed);
    size_t bytes = packed->rule.layout.words * sizeof(uint64_t);
    packed->markings = (Slab){.bytes = memory_zeroed(bytes, 1), .size = bytes};
    layout_pack(&packed->rule.layout, packed->unpacked.counts, packed->markings.bytes);
    state_table_reset(&packed->table, 1);
    state_table_fill(&packed->table, 1, hash_at, packed);
    return &packed->explorer;
}
