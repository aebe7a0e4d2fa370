// Explores any net in either view by the firing rule itself. A state is kept as a string of bytes:
// a bit for each watched `firing` atom, then the state's own encoding.
#include "analysis/space/counter_abstraction.h"
#include "analysis/space/position.h"
#include "analysis/space/state_table.h"
#include "analysis/space/watch.h"
#include "engine/base/hash.h"

// Few enough that a search notices a cancellation at once.
enum { BATCH_EDGES = 128 };

typedef struct {
    Explorer explorer;
    NetPosition position;
    uint32_t loaded; // the state that `position` is at
    Abstractor abstractor;
    Slab keys, key_ends;
    StateTable table;
    KeySet labels; // under `played`, each list of transitions that fire together
    Watch watch;
    Bits *enabled;
    uint32_t enabled_in;
    // While the edges of `loaded` are listed:
    bool adding, only_outside;
    Bytes key;
    VEC(Edge) edges;
    Indices choices;
    VEC(Degree) degrees;
} General;

static size_t key_start(const General *general, size_t state) {
    return ((const size_t *)general->key_ends.bytes)[state];
}

static const uint8_t *key_at(const General *general, size_t state) {
    return (const uint8_t *)general->keys.bytes + key_start(general, state);
}

static size_t key_size(const General *general, size_t state) {
    return key_start(general, state + 1) - key_start(general, state);
}

static inline uint64_t hash_at(const void *general, size_t state) {
    return hash_bytes(key_at(general, state), key_size(general, state));
}

static inline bool is_current_key(const void *context, uint32_t state) {
    const General *general = context;
    return key_size(general, state) == general->key.count &&
           memcmp(key_at(general, state), general->key.items, general->key.count) == 0;
}

static bool append_key(General *general, size_t state, size_t most) {
    if (!slab_reserve(&general->key_ends, (state + 2) * sizeof(size_t), most))
        return false;
    size_t start = key_start(general, state), end = start + general->key.count;
    if (!slab_reserve(&general->keys, end, most))
        return false;
    memcpy((uint8_t *)general->keys.bytes + start, general->key.items, general->key.count);
    ((size_t *)general->key_ends.bytes)[state + 1] = end;
    return true;
}

// Stops the search if the current key cannot be added.
static bool make_room(General *general) {
    Space *space = general->explorer.space;
    size_t count = space->count + 1;
    if (count > space_state_limit(space)) {
        space->stop = STOP_BUDGET;
        return false;
    }
    if (!space_affords(space, key_start(general, space->count) + count * sizeof(size_t) +
                                  state_table_bytes(count) + store_bytes(space->search.store) +
                                  general->labels.arena.reserved +
                                  general->labels.keys.capacity * 2 * sizeof(Key)))
        return false;
    bool rehash = count > state_table_room(&general->table);
    if (!append_key(general, space->count, space_memory_limit(space)) ||
        (rehash && !state_table_reset(&general->table, count))) {
        space->stop = STOP_MEMORY;
        return false;
    }
    if (rehash)
        state_table_fill(&general->table, space->count, hash_at, general);
    return true;
}

// Lists an edge to the state with the current key.
static bool list_edge(General *general, uint32_t label, uint32_t choice) {
    const StateTable *table = &general->table;
    uint64_t hash = hash_bytes(general->key.items, general->key.count);
    uint32_t target =
        state_table_number(table, *state_table_probe(table, hash, is_current_key, general));
    if (target == NO_INDEX) {
        if (!general->adding || !make_room(general))
            return false;
        target = (uint32_t)general->explorer.space->count++;
        *state_table_probe(table, hash, NULL, NULL) = state_table_entry(table, hash, target);
    }
    VEC_PUSH(general->edges, (Edge){target, label});
    VEC_PUSH(general->choices, choice);
    return true;
}

static void set_key(General *general, const State *state, IndexSlice fired) {
    size_t size = general->watch.size;
    VEC_RESERVE(general->key, size + 1);
    general->key.count = size;
    for (size_t i = 0; i < size; i++) {
        general->key.items[i] = 0;
        for (size_t j = 0; j < fired.count; j++)
            general->key.items[i] |= watch_bits(&general->watch, fired.items[j])[i];
    }
    view_encode(general->position.view, state, &general->key);
}

static bool list_abstracted(General *general, const NetMove *move, uint32_t label) {
    Space *space = general->explorer.space;
    Abstractor *abstractor = &general->abstractor;
    abstractor_start(abstractor, &general->position.state, move->after);
    space->abstracted |= abstractor->abstracted;
    space->inexact |= abstractor->falls.count > 0;
    do {
        set_key(general, &abstractor->state, move->fired);
        if (!list_edge(general, label, move->choice))
            return false;
    } while (abstractor_next(abstractor));
    for (size_t i = 0; general->adding && i < abstractor->overflowed.count; i++)
        VEC_PUSH(space->overflows, (Overflow){general->loaded, VEC_LAST(general->edges).target,
                                              abstractor->overflowed.items[i]});
    return true;
}

static bool list_move(void *context, const NetMove *move) {
    General *general = context;
    Space *space = general->explorer.space;
    if (move->by_region) {
        State *centre = &general->position.next;
        state_assign(centre, move->after);
        return position_centre(&general->position, centre) &&
               list_move(general,
                         &(NetMove){.after = centre, .fired = move->fired, .choice = move->choice});
    }
    uint32_t label = move->binding ? move->binding->transition
                                   : key_set_add(&general->labels, move->fired.items,
                                                 move->fired.count * sizeof(uint32_t));
    general->only_outside &= move->binding && move->binding->needs_outside;
    for (size_t i = 0; i < move->fired.count; i++)
        bits_add(space->fired, move->fired.items[i]);
    if (space->search.ceilings)
        return list_abstracted(general, move, label);
    set_key(general, move->after, move->fired);
    return list_edge(general, label, move->choice);
}

static void load(General *general, uint32_t state) {
    if (general->loaded != state)
        view_decode(general->position.view, &general->position.state,
                    key_at(general, state) + general->watch.size);
    general->loaded = state;
}

static bool note_failure(General *general) {
    Space *space = general->explorer.space;
    if (stepper_failure(&general->position.stepper)->failed) {
        space->failure = *stepper_failure(&general->position.stepper);
        space->stop = STOP_FAILED;
    }
    return false;
}

static bool list_edges(General *general, uint32_t state, Degree *degree) {
    size_t first = general->edges.count;
    load(general, state);
    general->only_outside = true;
    if (!position_each_move(&general->position, list_move, general))
        return note_failure(general);
    degree->counted = (uint32_t)(general->edges.count - first);
    if (degree->counted > 0 ? general->only_outside : general->watch.size > 0) {
        set_key(general, &general->position.state, (IndexSlice){0});
        if (!list_edge(general, SILENT, 0))
            return false;
    }
    degree->listed = (uint32_t)(general->edges.count - first);
    return true;
}

static Expansion expand(Explorer *explorer) {
    General *general = (General *)explorer;
    general->edges.count = general->choices.count = general->degrees.count = 0;
    general->adding = true;
    Degree degree;
    for (size_t state = explorer->space->expanded;
         state < explorer->space->count && general->edges.count < BATCH_EDGES &&
         list_edges(general, (uint32_t)state, &degree);
         state++)
        VEC_PUSH(general->degrees, degree);
    return (Expansion){general->degrees.items,
                       general->degrees.count,
                       {general->edges.items, general->edges.count}};
}

static Edges edges(Explorer *explorer, uint32_t state) {
    General *general = (General *)explorer;
    general->edges.count = general->choices.count = 0;
    general->adding = false;
    // The state was expanded without one, so an earlier failure is another state's.
    general->position.stepper.binder.budget.failure.failed = false;
    list_edges(general, state, &(Degree){0});
    return (Edges){general->edges.items, general->edges.count};
}

static uint32_t choice(Explorer *explorer, uint32_t state, size_t edge) {
    return edge < edges(explorer, state).count ? ((General *)explorer)->choices.items[edge]
                                               : NO_INDEX;
}

static const Marking *marking(Explorer *explorer, uint32_t state) {
    load((General *)explorer, state);
    return &((General *)explorer)->position.state.present;
}

static bool note_enabled(void *enabled, const NetMove *move) {
    bits_add(enabled, move->binding->transition);
    return true;
}

static bool is_enabled(Explorer *explorer, uint32_t state, uint32_t transition) {
    General *general = (General *)explorer;
    load(general, state);
    if (general->position.view == VIEW_PLAYED)
        return position_enables(&general->position, transition) || note_failure(general);
    if (general->enabled_in != state) {
        memset(general->enabled, 0,
               bits_words(explorer->space->search.net->transition_count) * sizeof(Bits));
        if (!position_each_move(&general->position, note_enabled, general->enabled))
            note_failure(general);
    }
    general->enabled_in = state;
    return bits_has(general->enabled, transition);
}

static bool is_firing(Explorer *explorer, uint32_t state, const Formula *atom) {
    General *general = (General *)explorer;
    if (watch_holds(&general->watch, key_at(general, state), atom))
        return true;
    if (general->position.view == VIEW_ORDERS)
        return false;
    load(general, state);
    for (uint32_t i = 0; i < atom->term_count; i++)
        if (state_is_running(&general->position.state, atom->terms[i].index))
            return true;
    return false;
}

static IndexSlice fired(const Explorer *explorer, const Edge *edge) {
    const Key *label = &((const General *)explorer)->labels.keys.items[edge->label];
    return (IndexSlice){(const uint32_t *)label->bytes, label->length / sizeof(uint32_t)};
}

static void free_general(Explorer *explorer) {
    General *general = (General *)explorer;
    position_free(&general->position);
    if (general->abstractor.search)
        abstractor_free(&general->abstractor);
    slab_free(&general->keys);
    slab_free(&general->key_ends);
    slab_free(&general->table.slab);
    key_set_free(&general->labels);
    watch_free(&general->watch);
    free(general->enabled);
    VEC_FREE(general->key);
    VEC_FREE(general->edges);
    VEC_FREE(general->choices);
    VEC_FREE(general->degrees);
    free(general);
}

Explorer *general_explorer_new(Space *space) {
    const Search *search = &space->search;
    General *general = NEW(General, 1);
    general->explorer = (Explorer){space,     expand, edges, marking,      NULL, is_enabled,
                                   is_firing, choice, fired, free_general, NULL};
    general->position = position_new(search);
    general->loaded = general->enabled_in = NO_INDEX;
    general->enabled = bits_new(search->net->transition_count);
    if (search->ceilings)
        general->abstractor = (Abstractor){.search = search, .state = state_initial(search->net)};
    if (search->watched)
        general->watch = watch_new(search->watched, search->net);
    set_key(general, &general->position.state, (IndexSlice){0});
    if (!append_key(general, 0, MAX_OF(space_memory_limit(space), 2 * general->key.capacity)))
        abort();
    state_table_reset(&general->table, 1);
    state_table_fill(&general->table, 1, hash_at, general);
    return &general->explorer;
}
