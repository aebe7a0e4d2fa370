// What token counts alone say about a transition. For a plain one that is the whole answer.
#pragma once
#include "engine/net/binding.h"

// Whether the binder passes over this arc, because its place is open and it is exploring.
static inline bool arc_is_outside(const Binder *binder, const Arc *arc) {
    return binder->exploring && place_is_open(&binder->net->places[arc->place]);
}

// The first input or read arc whose place holds too few tokens, or NULL.
const Arc *arc_lacking_tokens(const Binder *binder, const Transition *transition, Supply supply);

// Whether counts alone forbid this arc.
bool arc_blocks(const Net *net, const Transition *transition, const Arc *arc, Supply supply);

// Whether no arc blocks. Sets `needs_outside` if that rests on an open place.
bool counts_allow(const Binder *binder, const Transition *transition, Supply supply,
                  bool *needs_outside);
