// Finds who must win each conflict for a token to reach a place, soonest or at a given time. The
// route is made of the net's own outcomes, so it keeps the firing rule and any kept rules.
#pragma once
#include "engine/net/cursor.h"

typedef struct {
    Rat at;
    uint32_t round, transition;
    bool chosen; // its round could have gone another way
} RouteFiring;

typedef struct {
    Rat arrival;
    VEC(RouteFiring) firings; // all that fires on the way, in order
} SteeredRoute;

typedef struct {
    const Cursor *from; // of one subnet
    const Store *store; // that has its colours
    Feeder feeder;
    uint32_t place;
    Rat at; // when a token is to arrive; invalid for as soon as one can, or now if one is there
} Destination;

// False, with the reason in words for a performer, if there is no such route or the search for one
// gave up. The route has been played through by the firing rule. The caller frees its `firings`.
bool steering_find(const Destination *destination, SteeredRoute *route, Failure *failure);
// Makes the state follow the route, in place of any other.
void steering_apply(const SteeredRoute *route, State *state);
