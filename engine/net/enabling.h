// Tests whether a transition is enabled as far as token counts can tell. For a transition with no
// colours and no guard, that is the whole answer.
#pragma once
#include "engine/net/binding.h"

// Whether the binder passes over this arc, because its place is open and it is exploring.
static inline bool arc_is_outside(const Binder *binder, const Arc *arc) {
    return binder->exploring && place_is_open(&binder->net->places[arc->place]);
}

// Whether it needs or gives more than its place can ever hold, whatever comes from outside.
static inline bool arc_outgrows_place(const Net *net, const Arc *arc) {
    return (arc->kind <= ARC_READ || arc->kind == ARC_OUTPUT) &&
           arc->weight > net->places[arc->place].capacity;
}

// The first input or read arc whose place holds too few tokens, or NULL.
const Arc *arc_lacking_tokens(const Binder *binder, const Transition *transition, Supply supply);

// Whether counts alone forbid this arc.
bool arc_blocks(const Net *net, const Transition *transition, const Arc *arc, Supply supply);

// Whether no arc blocks. Sets `needs_outside` if that rests on an open place.
bool counts_allow(const Binder *binder, const Transition *transition, Supply supply,
                  bool *needs_outside);

// Whether tokens from outside would let some transition fire in this marking.
bool binding_awaits_outside(Binder *binder, const Marking *marking);
