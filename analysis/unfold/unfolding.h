// Unfolds a coloured net into a net of black tokens that behaves the same under `orders`. A place
// that may hold red or blue becomes two places, and a transition becomes one for each of its
// bindings. Both are found by running the firing rule itself, so the inscriptions are never
// interpreted a second time.
#pragma once
#include "analysis/reduce/route.h"

typedef struct {
    size_t nodes;  // places and transitions
    int64_t steps; // of the evaluator
} UnfoldingLimits;

typedef struct {
    const Search *search;
    Net *net;
    Marking colours; // each that a place may hold, in the order of their unfolded places
    // For each original node, and one more. A coloured place whose total matters has one more
    // unfolded place after its colours, which holds that.
    uint32_t *first_place, *first_transition;
    VEC(uint64_t) signatures; // of what each unfolded transition takes and gives
    Indices origins;          // of each unfolded transition
    Arena arena;
} Unfolding;

// False if the net is too large, a firing might fail, or it has what counts cannot express: open
// places, time, priorities, tokens('p'), or an inhibitor arc for one colour. Free it either way.
bool unfolding_init(Unfolding *unfolding, const Search *search, UnfoldingLimits limits);
void unfolding_free(Unfolding *unfolding);

// The same firings in the original net.
Route unfolding_route(const Unfolding *unfolding, const Trace *trace);
