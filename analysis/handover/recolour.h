// When an edit changes a place's declared colours, as from `#60` to `#62`, the tokens in play
// change to match.
#pragma once
#include "engine/net/marking.h"

typedef struct {
    Value from, to;
} Recoloured;

typedef struct {
    Store *store;
    VEC(Recoloured) pairs; // declared token by declared token; empty if no colour changed
    size_t next;
} Recolouring;

// Compares the declared tokens of each place of `edited` with those of its namesake in `old`.
Recolouring recolouring_between(const Net *old, const Net *edited, Store *store);
void recolouring_free(Recolouring *recolouring);

// Adds a place's tokens to a place of another marking, in their new colours.
void recolouring_copy(Recolouring *recolouring, const Marking *from, uint32_t from_place,
                      Marking *to, uint32_t to_place);
// The new form of one colour, which may be made from declared ones.
Value recolouring_apply(Recolouring *recolouring, Value colour);
