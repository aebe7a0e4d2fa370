// One state of a net in either view, and the moves that the firing rule allows from it. The general
// explorer and trace replay reach the rule only through here.
#pragma once
#include "analysis/space/space.h"

// Under `orders` only a state's `present` marking means anything.
typedef struct {
    View view;
    State state, next;
    Stepper stepper;
    Indices fired;
    Binding chosen;
    VEC(Value) chosen_slots;
    Rat unit; // of its regions, in a timed net with open places under `played`; else zero
    bool met_region, met_odd_duration; // regions are exact only if the unit divides all durations
} NetPosition;

typedef struct {
    const State *after;
    IndexSlice fired;
    uint32_t choice;        // among its transition's bindings, or under `played` among all moves
    const Binding *binding; // under `orders`
    bool by_region;         // as for an outcome
} NetMove;

// At the search's start. Freed with position_free.
NetPosition position_new(const Search *search);
void position_free(NetPosition *position);

// Returns false if the visitor did, or on a failure, which is the stepper's.
typedef bool (*MoveVisitor)(void *context, const NetMove *move);
bool position_each_move(NetPosition *position, MoveVisitor visit, void *context);

// Makes the state the one that stands for its region. False on a failure, which is the stepper's.
bool position_centre(NetPosition *position, State *state);

// Under `orders`: that binding of the transition, or NULL. It lasts until the next call, and its
// cost does not depend on the size of the net.
const Binding *position_binding(NetPosition *position, uint32_t transition, uint32_t choice);

// Under `played`: whether its arcs and guard would let the transition fire, busy or not.
bool position_enables(NetPosition *position, uint32_t transition);

// As state_assign, state_encode and state_decode, for what the view looks at.
void view_assign(View view, State *state, const State *source);
void view_encode(View view, const State *state, Bytes *out);
void view_decode(View view, State *state, const uint8_t *bytes);
