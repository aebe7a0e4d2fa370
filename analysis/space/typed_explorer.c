// A state is its places' numbers in as few bytes as each needs, padded with zeros to the length of
// the longest so far.
#include "analysis/space/space.h"

#include "analysis/space/contents.h"
#include "analysis/space/state_table.h"
#include "engine/base/encoding.h"
#include "engine/base/hash.h"

// Enough for the table's slots to arrive from memory before they are needed.
enum { BATCH_EDGES = 128 };

typedef struct {
    size_t start, length; // in `keys`
    uint64_t hash;
    uint32_t transition;
} Successor;

typedef struct {
    Explorer explorer;
    Contents *contents;
    uint32_t place_count;
    Slab states;
    size_t width;
    StateTable table;
    uint32_t loaded, *numbers, *next;
    Bytes keys;
    VEC(Successor) successors;
    const Successor *wanted;
    VEC(Edge) edges;
    VEC(Degree) degrees;
} Typed;

static uint8_t *state_at(const Typed *typed, size_t state) {
    return (uint8_t *)typed->states.bytes + state * typed->width;
}

// Padding must not count, since it grows.
static uint64_t hash_key(const uint8_t *key, size_t length) {
    while (length > 0 && key[length - 1] == 0)
        length--;
    return hash_bytes(key, length);
}

static inline uint64_t hash_at(const void *typed, size_t state) {
    return hash_key(state_at(typed, state), ((const Typed *)typed)->width);
}

// No key is the start of another, since each holds as many numbers.
static inline bool is_wanted(const void *context, uint32_t state) {
    const Typed *typed = context;
    return typed->wanted->length <= typed->width &&
           memcmp(state_at(typed, state), typed->keys.items + typed->wanted->start,
                  typed->wanted->length) == 0;
}

static void load(Typed *typed, uint32_t state) {
    const uint8_t *bytes = state_at(typed, state);
    for (uint32_t place = 0; typed->loaded != state && place < typed->place_count; place++)
        typed->numbers[place] = (uint32_t)decode_unsigned(&bytes);
    typed->loaded = state;
}

static void add_successor(Typed *typed, uint32_t transition) {
    size_t start = typed->keys.count;
    for (uint32_t place = 0; place < typed->place_count; place++)
        encode_unsigned(&typed->keys, typed->next[place]);
    size_t length = typed->keys.count - start;
    uint64_t hash = hash_key(typed->keys.items + start, length);
    __builtin_prefetch(state_table_home(&typed->table, hash));
    VEC_PUSH(typed->successors, (Successor){start, length, hash, transition});
}

static Changes bindings_of(Typed *typed, uint32_t transition) {
    Space *space = typed->explorer.space;
    Changes changes = contents_bindings(typed->contents, transition, typed->numbers);
    if (!changes.items) {
        space->failure = *contents_failure(typed->contents);
        space->stop = STOP_FAILED;
    }
    return changes;
}

static bool add_successors(Typed *typed, uint32_t state) {
    size_t size = typed->place_count * sizeof(uint32_t);
    load(typed, state);
    memcpy(typed->next, typed->numbers, size);
    for (uint32_t t = 0; t < typed->explorer.space->search.net->transition_count; t++) {
        Changes changes = bindings_of(typed, t);
        if (!changes.items)
            return false;
        VEC_EACH (change, changes) {
            if (change->place != NO_INDEX) {
                typed->next[change->place] =
                    contents_changed(typed->contents, *change, typed->numbers[change->place]);
            } else {
                add_successor(typed, t);
                memcpy(typed->next, typed->numbers, size);
            }
        }
    }
    return true;
}

static void widen(Typed *typed, size_t width, size_t count) {
    for (size_t state = count; width > typed->width && state-- > 0;) {
        uint8_t *moved = (uint8_t *)typed->states.bytes + state * width;
        memmove(moved, state_at(typed, state), typed->width);
        memset(moved + typed->width, 0, width - typed->width);
    }
    typed->width = width;
}

// Stops the search if one more state cannot be added.
static bool make_room(Typed *typed, size_t length) {
    Space *space = typed->explorer.space;
    size_t count = space->count + 1,
           width = length > typed->width ? length + length / 8 : typed->width;
    if (count > space_state_limit(space)) {
        space->stop = STOP_BUDGET;
        return false;
    }
    if (!space_affords(space, count * width + state_table_bytes(count) +
                                  contents_bytes(typed->contents) +
                                  store_bytes(space->search.store)))
        return false;
    bool rehash = count > state_table_room(&typed->table);
    if (!slab_reserve(&typed->states, count * width, space_memory_limit(space)) ||
        (rehash && !state_table_reset(&typed->table, count))) {
        space->stop = STOP_MEMORY;
        return false;
    }
    widen(typed, width, space->count);
    if (rehash)
        state_table_fill(&typed->table, space->count, hash_at, typed);
    return true;
}

static bool list_edge(Typed *typed, const Successor *successor, bool adding) {
    const StateTable *table = &typed->table;
    Space *space = typed->explorer.space;
    typed->wanted = successor;
    uint32_t target =
        state_table_number(table, *state_table_probe(table, successor->hash, is_wanted, typed));
    bits_add(space->fired, successor->transition);
    if (target == NO_INDEX) {
        if (!adding || !make_room(typed, successor->length))
            return false;
        target = (uint32_t)space->count++;
        memcpy(state_at(typed, target), typed->keys.items + successor->start, successor->length);
        *state_table_probe(table, successor->hash, NULL, NULL) =
            state_table_entry(table, successor->hash, target);
    }
    VEC_PUSH(typed->edges, (Edge){target, successor->transition});
    return true;
}

static void start_batch(Typed *typed) {
    typed->keys.count = typed->successors.count = typed->edges.count = 0;
}

static Edges list_edges(Typed *typed, bool adding) {
    VEC_EACH (successor, typed->successors) {
        size_t guess = state_table_guess(&typed->table, successor->hash);
        __builtin_prefetch(state_at(typed, guess));
    }
    VEC_EACH (successor, typed->successors)
        if (!list_edge(typed, successor, adding))
            break;
    return (Edges){typed->edges.items, typed->edges.count};
}

static Expansion expand(Explorer *explorer) {
    Typed *typed = (Typed *)explorer;
    start_batch(typed);
    typed->degrees.count = 0;
    for (size_t state = explorer->space->expanded, before = 0;
         state < explorer->space->count && before < BATCH_EDGES &&
         add_successors(typed, (uint32_t)state);
         state++, before = typed->successors.count) {
        uint32_t degree = (uint32_t)(typed->successors.count - before);
        VEC_PUSH(typed->degrees, (Degree){degree, degree});
    }
    Expansion expansion = {typed->degrees.items, 0, list_edges(typed, true)};
    size_t listed = 0;
    VEC_EACH (degree, typed->degrees)
        expansion.state_count += (listed += degree->listed) <= expansion.edges.count;
    return expansion;
}

static Edges edges(Explorer *explorer, uint32_t state) {
    Typed *typed = (Typed *)explorer;
    start_batch(typed);
    add_successors(typed, state);
    return list_edges(typed, false);
}

static uint32_t choice(Explorer *explorer, uint32_t state, size_t edge) {
    Edges all = edges(explorer, state);
    if (edge >= all.count)
        return NO_INDEX;
    uint32_t earlier = 0;
    for (size_t i = 0; i < edge; i++)
        earlier += all.items[i].label == all.items[edge].label;
    return earlier;
}

static const Marking *marking(Explorer *explorer, uint32_t state) {
    Typed *typed = (Typed *)explorer;
    load(typed, state);
    return contents_marking(typed->contents, typed->numbers);
}

static int64_t tokens(Explorer *explorer, uint32_t state, uint32_t place) {
    Typed *typed = (Typed *)explorer;
    load(typed, state);
    return contents_count(typed->contents, place, typed->numbers[place]);
}

static bool is_enabled(Explorer *explorer, uint32_t state, uint32_t transition) {
    load((Typed *)explorer, state);
    return bindings_of((Typed *)explorer, transition).count > 0;
}

static void free_typed(Explorer *explorer) {
    Typed *typed = (Typed *)explorer;
    contents_free(typed->contents);
    slab_free(&typed->states);
    slab_free(&typed->table.slab);
    VEC_FREE(typed->keys);
    VEC_FREE(typed->successors);
    VEC_FREE(typed->edges);
    VEC_FREE(typed->degrees);
    free(typed->numbers);
    free(typed->next);
    free(typed);
}

Explorer *typed_explorer_new(Space *space) {
    const Search *search = &space->search;
    const Net *net = search->net;
    if (!net->rules.model || net_has_precedence(net) || search->view != VIEW_ORDERS ||
        search->never_pack || search->watched || search->ceilings || net->place_count == 0)
        return NULL;
    Typed *typed = NEW(Typed, 1);
    *typed = (Typed){.explorer = {.space = space,
                                  .expand = expand,
                                  .edges = edges,
                                  .marking = marking,
                                  .tokens = tokens,
                                  .is_enabled = is_enabled,
                                  .choice = choice,
                                  .free = free_typed},
                     .contents = contents_new(net, search->store),
                     .place_count = net->place_count,
                     .width = net->place_count,
                     .loaded = NO_INDEX,
                     .numbers = NEW(uint32_t, net->place_count),
                     .next = NEW(uint32_t, net->place_count)};
    // The start's numbers are all zero, as a new slab is.
    Marking initial = marking_initial(net);
    contents_number(typed->contents, search->start ? &search->start->present : &initial,
                    typed->next);
    marking_free(&initial);
    if (!slab_reserve(&typed->states, typed->width,
                      MAX_OF(space_memory_limit(space), typed->width)) ||
        !state_table_reset(&typed->table, 1))
        abort();
    state_table_fill(&typed->table, 1, hash_at, typed);
    return &typed->explorer;
}
