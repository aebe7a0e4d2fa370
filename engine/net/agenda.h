// Lists the transitions that a round should try, in the conflict policy's order. If `t` needs a
// token from an empty place `p`, it is left off the list until `p` gains one. So a round costs in
// proportion to what is happening, however large the net is.
#pragma once
#include "engine/net/state.h"

typedef struct Turn {
    unsigned __int128 key; // lower goes first
    uint32_t transition;
    double weight; // in a race under `random`
} Turn;

// Under `random`, the key of a transition with no weight, which loses every race.
#define LAST_TURN (~(unsigned __int128)0)

// With every transition awake.
Agenda *agenda_new(const Net *net);
void agenda_free(Agenda *agenda);
void agenda_assign(Agenda *agenda, const Agenda *source);
// For a state whose tokens have all been replaced.
void agenda_restart(Agenda *agenda, const Marking *present);
void agenda_wake(Agenda *agenda, uint32_t place);

// What the draws of a round that starts now are made from.
uint64_t agenda_round_hash(const State *state);

// Fills `stepper->turns` for a round that starts now.
void agenda_list_turns(State *state, Stepper *stepper);
