// How often a Markov chain visits each of its states, in the mean: the linear algebra under odds.
#pragma once
#include "analysis/effort.h"
#include "engine/base/memory.h"

typedef struct {
    uint32_t to;
    double chance;
} MarkovStep;

// States numbered from 0. The steps of state i are those from `ends[i - 1]` up to `ends[i]`, and
// with the chance `exits[i]` it leaves the chain instead. All zeros is an empty one.
typedef struct {
    VEC(MarkovStep) steps;
    Indices ends;
    VEC(double) exits;
} MarkovChain;

void markov_chain_free(MarkovChain *chain);

// What solving may still spend, in arithmetic steps, over any number of calls.
typedef struct {
    int64_t steps_left;
    const Effort *effort;
    bool never_eliminate; // for testing the iteration on small chains
} SolverBudget;

// `mass` says how much enters at each state, and receives the mean visits until all of it has left.
// Every state must lead to an exit. Each returns false if the budget ran out.
bool chain_visits(const MarkovChain *chain, double *mass, SolverBudget *budget);
// For a chain with no exits, in which every state leads to every other: fills in numbers that are
// in proportion to how often each state is visited in the long run.
bool chain_stationary(const MarkovChain *chain, double *visits, SolverBudget *budget);
