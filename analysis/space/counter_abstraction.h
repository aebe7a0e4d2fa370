// Counter abstraction, which users call `saturation`: it makes a finite state space of a net whose
// places grow without limit. If no arc or formula can tell 3 tokens in a place from any larger
// number, then 3 is the place's *ceiling*, and all counts from 3 up are stored as one value,
// "many".
//
// As long as no place falls from many, the space behaves exactly as the net does. Taking a token
// from many may leave many, or fewer. Once that happens the space has every route of the net, and
// perhaps others too. A coloured place is abstracted only if nothing looks at it, and it loses its
// colours.
#pragma once
#include "analysis/space/space.h"

// A abstracted space that is larger than this is not about to end.
enum { ABSTRACT_MARKINGS_MAX = 100000 };

// A ceiling, or else 0, for each place that the probe has seen pass one or that surely grows.
// NULL if there is none. The formula may be NULL. The caller frees it.
int64_t *abstraction_ceilings(Space *probe, const Formula *formula);

// Whether the place surely grows without limit, from a complete, exact space with ceilings.
// The caller frees the set.
Bits *abstraction_unbounded(Space *space);

// Turns the state after a move into each abstracted state that it stands for.
typedef struct {
    const Search *search;
    State state;
    VEC(struct Fall) falls;
    Indices overflowed; // places given to when they were at many
    bool abstracted;    // in any move so far
} Abstractor;

// Makes the first in `state`, which must be a state of the net already.
void abstractor_start(Abstractor *abstractor, const State *before, const State *after);
// Makes the next, or returns false.
bool abstractor_next(Abstractor *abstractor);
void abstractor_free(Abstractor *abstractor);
