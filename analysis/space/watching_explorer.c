// Watches `firing` atoms at the speed of the explorers that cannot. A state is one of their
// markings, with the kind of firing that led to it.
#include "analysis/space/effects.h"
#include "analysis/space/slab.h"
#include "analysis/space/space.h"
#include "analysis/space/watch.h"

enum { BATCH_EDGES = 4096 };

typedef struct {
    uint32_t marking, kind;
    uint32_t sibling; // the state before it with the same marking, plus one
} Watched;

typedef struct {
    Explorer explorer;
    Space *markings;
    Watch watch;
    // Transitions that the atoms cannot tell apart are of one kind, named after the first of them.
    // One more entry is for no firing.
    uint32_t *kinds;
    Slab states;
    Slab latest; // for each marking, the last state with it, plus one
    VEC(Edge) edges;
    VEC(Degree) degrees;
} Watching;

static Watched state_at(const Explorer *explorer, uint32_t state) {
    return ((const Watched *)((const Watching *)explorer)->states.bytes)[state];
}

static uint32_t no_firing(const Watching *watching) {
    return watching->kinds[watching->markings->search.net->transition_count];
}

// NO_INDEX if it is new and the search can hold no more.
static uint32_t number_of(Watching *watching, uint32_t marking, uint32_t kind) {
    Space *space = watching->explorer.space;
    uint32_t *latest = (uint32_t *)watching->latest.bytes + marking;
    for (uint32_t at = *latest; at > 0; at = state_at(&watching->explorer, at - 1).sibling)
        if (state_at(&watching->explorer, at - 1).kind == kind)
            return at - 1;
    bool allowed = space->count < space_state_limit(space);
    if (!allowed || !slab_reserve(&watching->states, (space->count + 1) * sizeof(Watched),
                                  space_memory_limit(space))) {
        space->stop = allowed ? STOP_MEMORY : STOP_BUDGET;
        return NO_INDEX;
    }
    ((Watched *)watching->states.bytes)[space->count] = (Watched){marking, kind, *latest};
    *latest = (uint32_t)++space->count;
    return *latest - 1;
}

static bool list_edge(Watching *watching, Edge edge, uint32_t kind) {
    edge.target = number_of(watching, edge.target, kind);
    if (edge.target != NO_INDEX)
        VEC_PUSH(watching->edges, edge);
    return edge.target != NO_INDEX;
}

static bool list_edges(Watching *watching, uint32_t state, Degree *degree) {
    uint32_t marking = state_at(&watching->explorer, state).marking;
    Edges moves = space_edges(watching->markings, marking);
    *degree = (Degree){(uint32_t)MAX_OF(moves.count, 1), (uint32_t)moves.count};
    VEC_EACH (move, moves) {
        bits_add(watching->explorer.space->fired, move->label);
        if (!list_edge(watching, *move, watching->kinds[move->label]))
            return false;
    }
    return moves.count > 0 || list_edge(watching, (Edge){marking, SILENT}, no_firing(watching));
}

// Stops the search if it cannot.
static bool expand_marking(Watching *watching, uint32_t marking) {
    Space *space = watching->explorer.space, *markings = watching->markings;
    space_grow_to(markings, (size_t)marking + 1);
    if (marking >= markings->expanded) {
        space->stop = markings->stop;
        space->failure = markings->failure;
    } else if (!slab_reserve(&watching->latest, markings->count * sizeof(uint32_t),
                             space_memory_limit(space))) {
        space->stop = STOP_MEMORY;
    }
    return !space->stop;
}

static Expansion expand(Explorer *explorer) {
    Watching *watching = (Watching *)explorer;
    Space *space = explorer->space;
    watching->edges.count = watching->degrees.count = 0;
    Degree degree;
    space_affords(space, space->count * sizeof(Watched) +
                             watching->markings->count * sizeof(uint32_t) +
                             space_bytes(watching->markings));
    for (uint32_t state = (uint32_t)space->expanded;
         state < space->count && watching->edges.count < BATCH_EDGES &&
         expand_marking(watching, state_at(explorer, state).marking) &&
         list_edges(watching, state, &degree);
         state++)
        VEC_PUSH(watching->degrees, degree);
    return (Expansion){watching->degrees.items,
                       watching->degrees.count,
                       {watching->edges.items, watching->edges.count}};
}

static Edges edges(Explorer *explorer, uint32_t state) {
    Watching *watching = (Watching *)explorer;
    watching->edges.count = 0;
    list_edges(watching, state, &(Degree){0});
    return (Edges){watching->edges.items, watching->edges.count};
}

static const Marking *marking(Explorer *explorer, uint32_t state) {
    return space_marking(((Watching *)explorer)->markings, state_at(explorer, state).marking);
}

static int64_t tokens(Explorer *explorer, uint32_t state, uint32_t place) {
    return space_tokens(((Watching *)explorer)->markings, state_at(explorer, state).marking, place);
}

static bool is_enabled(Explorer *explorer, uint32_t state, uint32_t transition) {
    Space *markings = ((Watching *)explorer)->markings;
    bool enabled = space_is_enabled(markings, state_at(explorer, state).marking, transition);
    if (markings->stop == STOP_FAILED) {
        explorer->space->stop = STOP_FAILED;
        explorer->space->failure = markings->failure;
    }
    return enabled;
}

static bool is_firing(Explorer *explorer, uint32_t state, const Formula *atom) {
    const Watch *watch = &((Watching *)explorer)->watch;
    return watch_holds(watch, watch_bits(watch, state_at(explorer, state).kind), atom);
}

static uint32_t choice(Explorer *explorer, uint32_t state, size_t edge) {
    return space_choice(((Watching *)explorer)->markings, state_at(explorer, state).marking, edge);
}

static void free_watching(Explorer *explorer) {
    Watching *watching = (Watching *)explorer;
    space_free(watching->markings);
    watch_free(&watching->watch);
    free(watching->kinds);
    slab_free(&watching->states);
    slab_free(&watching->latest);
    VEC_FREE(watching->edges);
    VEC_FREE(watching->degrees);
    free(watching);
}

static uint32_t *kinds_of(const Watch *watch, uint32_t transitions) {
    uint32_t *kinds = NEW(uint32_t, transitions + 1);
    KeySet known = {0};
    Indices firsts = {0};
    for (uint32_t t = 0; t <= transitions; t++) {
        uint32_t number = key_set_add(&known, watch_bits(watch, t), watch->size);
        if (number == firsts.count)
            VEC_PUSH(firsts, t);
        kinds[t] = firsts.items[number];
    }
    key_set_free(&known);
    VEC_FREE(firsts);
    return kinds;
}

Explorer *watching_explorer_new(Space *space) {
    const Search *search = &space->search;
    const Net *net = search->net;
    if (!search->watched || search->view != VIEW_ORDERS || search->never_pack || search->ceilings ||
        !(net->rules.model || net_is_plain(net)))
        return NULL;
    Search unwatched = {net, search->store, VIEW_ORDERS, search->effort, .start = search->start};
    unwatched.effort.progress = NULL;
    Watching *watching = NEW(Watching, 1);
    *watching = (Watching){{space, expand, edges, marking, tokens, is_enabled, is_firing, choice,
                            .free = free_watching},
                           space_new(&unwatched),
                           .watch = watch_new(search->watched, net)};
    watching->kinds = kinds_of(&watching->watch, net->transition_count);
    if (!slab_reserve(&watching->states, sizeof(Watched), space_memory_limit(space)) ||
        !slab_reserve(&watching->latest, sizeof(uint32_t), space_memory_limit(space)))
        abort();
    *(Watched *)watching->states.bytes = (Watched){.kind = no_firing(watching)};
    *(uint32_t *)watching->latest.bytes = 1;
    return &watching->explorer;
}
