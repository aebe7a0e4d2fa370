// What a performer can do to a playing net.
#pragma once
#include "analysis/handover/handover.h"

typedef enum { POKE_INJECT, POKE_REMOVE, POKE_CLEAR, POKE_FIRE, POKE_GOTO, POKE_RESET } PokeKind;

typedef struct {
    PokeKind kind;
    uint32_t net;
    uint32_t node; // a transition to fire, else a place; unused by a reset
    int64_t count;
    Value colour; // of any store
} Poke;

// Applies it to a handover that handover_edit made from the playing piece itself. On false the
// failure says why, except for a firing that lacks tokens, for which `refused_in` is set instead.
bool handover_poke(Handover *handover, Poke poke, Failure *failure, const State **refused_in,
                   uint32_t *transition);
