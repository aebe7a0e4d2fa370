// The Markov chain of a small net under `random`, made the slow way: every order of every round,
// with exact chances. Weights must be constants.
#pragma once
#include "engine/net/state.h"

#include <gmp.h>

typedef struct {
    uint32_t source, target;
    uint32_t fired; // a bit for each transition
    Rat duration;
    mpq_t chance;
} NaiveStep;

typedef struct {
    KeySet states;
    VEC(NaiveStep) steps; // by source
    State state;
} NaiveChain;

// False if it has more states than that. Free it either way.
bool naive_chain_make(NaiveChain *chain, const Net *net, const Store *store, size_t states_max);
void naive_chain_free(NaiveChain *chain);
// It lasts until the next call.
const State *naive_chain_state(NaiveChain *chain, uint32_t state);
// The number of a state of this net, or of one like it that also has rules to keep.
uint32_t naive_chain_find(const NaiveChain *chain, const State *state);

// Appends a net that is full of conflicts, with places p0 to p3 and transitions t0 to t4.
void write_random_conflicts(Text *text, uint64_t *seed);
enum { CONFLICT_PLACES = 4, CONFLICT_TRANSITIONS = 5 };
