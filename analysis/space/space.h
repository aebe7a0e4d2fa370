// The states that a net can reach in one view, found breadth first and numbered in that order from
// 0, the start. The numbers are the same on any number of threads. A space belongs to one thread.
#pragma once
#include "analysis/effort.h"
#include "analysis/space/bits.h"
#include "analysis/space/explorer.h"
#include "engine/net/state.h"

// Picks the transitions to follow, of all that a marking of black tokens enables. The same marking
// must always get the same ones. Only the packed explorer asks; the others follow everything.
typedef struct {
    IndexSlice (*choose)(void *context, const int64_t *counts, IndexSlice enabled);
    void *context;
} Chooser;

// What it points to must outlive the space. All but the first four fields may be left zero.
typedef struct {
    const Net *net;
    Store *store; // receives computed colours: a child of the piece's
    View view;
    Effort effort;
    const State *start;      // else the net's initial state
    bool keep_routes;        // fills `parents`
    bool keep_edges;         // makes space_edges fast, while memory allows
    bool never_pack;         // use the firing rule itself even where tokens are all black
    const Formula *watched;  // states also differ by which of its `firing` atoms hold
    const int64_t *ceilings; // see counter_abstraction.h
    Chooser chooser;
    // An explorer of the caller's own, in place of the usual ones; see explorer.h.
    Explorer *(*explorer_new)(Space *space);
    void *explorer_context;
    // Under `played`, a net that is fed or a formula that looks beyond its net is searched as a
    // joint; see joint/joint.h. It reads the runs of `playing`, or with NULL makes its own. If
    // `from` is valid, it also takes its start from those, at that time.
    struct Performance *playing;
    Rat from;
    bool feeds_open;       // instead, a fed place may hold whatever a transition needs
    bool keep_fed_colours; // even if they only matter to what is emitted
} Search;

// Whether kept rules have a say in it.
static inline bool search_is_controlled(const Search *search) {
    return search->view == VIEW_PLAYED && search->net->controller;
}

static inline bool search_is_midway(const Search *search) {
    return search->playing && rat_valid(search->from);
}

static inline Rat search_start_time(const Search *search) {
    return search_is_midway(search) ? search->from : RAT_ZERO;
}

// An edge that gave to a place which was already at its ceiling.
typedef struct {
    uint32_t source, target, place;
} Overflow;

struct Space {
    Search search;
    size_t count;    // of states found
    size_t expanded; // the states below this have had their edges followed
    uint64_t edge_count;
    Stop stop;
    Failure failure; // with STOP_FAILED
    Indices parents; // of each state on a shortest route to it; NO_INDEX for the start
    Indices dead;    // in order
    Bits *fired;     // the transitions on its edges
    bool abstracted; // some place reached its ceiling
    bool inexact;    // and one fell from it again, so there are routes that the net cannot take
    VEC(Overflow) overflows;
    bool is_joint;
    unsigned restarts;         // how often a joint has started again, with new numbers
    const char *sampled_since; // if not NULL, why it holds only some of the performances
    struct SpaceInside *inside;
};

Space *space_new(const Search *search);
void space_free(Space *space);

// Expands some more states. False if there were none left, or the search has stopped.
bool space_grow(Space *space);
// Grows it until that many states are expanded, or as far as it goes. Returns whether it could
// still grow.
bool space_grow_to(Space *space, size_t expanded);
// A new space, grown as far as it goes.
Space *space_explore(const Search *search);

static inline bool space_is_complete(const Space *space) {
    return space->expanded == space->count;
}

// Each result lasts until the next call on the space. Only an expanded state has edges.
Edges space_edges(Space *space, uint32_t state);
const Marking *space_marking(Space *space, uint32_t state);
// The transitions that fire on an edge, in order. There are none when time only passes.
IndexSlice space_fired(const Space *space, const Edge *edge);

// In a joint.
Lapse space_lapse(const Space *space, const Edge *edge);

bool space_is_dead(const Space *space, uint32_t state);
bool space_is_enabled(Space *space, uint32_t state, uint32_t transition);
// For a formula with no temporal operator. It is unknown only if the state is not expanded.
Answer space_holds(Space *space, uint32_t state, const Formula *formula);

// The states on a shortest route from the start to this one. The caller frees it.
Indices space_route(const Space *space, uint32_t state);

// The rest is for explorers, and for methods that look inside a space.

Explorer *space_explorer(const Space *space);
// For an explorer that has dropped all its states but a new start.
void space_restart(Space *space);

// The most that any one block of the space can need.
size_t space_memory_limit(const Space *space);
// False once edges are no longer stored, when only those to new states matter.
bool space_keeps_edges(const Space *space);
// The most states that it may hold.
size_t space_state_limit(const Space *space);
// Whether the explorer may hold that many bytes beside the space's own. Stops the search if not.
bool space_affords(Space *space, size_t bytes);

// What it held when that was last asked.
size_t space_bytes(const Space *space);

int64_t space_tokens(Space *space, uint32_t state, uint32_t place);

// Finds each place's fewest and most tokens in the states so far, and returns the largest total.
// If the search is cancelled meanwhile, it may have seen only some.
__int128 space_extremes(Space *space, int64_t *least, int64_t *most);

// Which of its transition's bindings, or of its state's outcomes, that edge of the state is.
uint32_t space_choice(Space *space, uint32_t state, size_t edge);
