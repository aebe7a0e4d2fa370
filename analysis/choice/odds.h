// The odds of a net's performances over all seeds, with no performer: `played` taken as the Markov
// chain that its weights make. They are solved for, or where that is too much, sampled.
#pragma once
#include "analysis/effort.h"
#include "engine/piece/piece.h"

typedef struct {
    bool known;
    Failure failure; // an expression that fails in some performance; then nothing is known
    // The chances that it stops: in its final marking, stuck, or waiting for tokens from outside.
    double ends, stuck, waits;
    double endless; // and that it does not; when sampled, not within `horizon`
    // The length of a performance that stops. Invalid, or NAN, where there is none.
    Rat shortest, longest;
    double mean;
    double *fires; // for each transition, the chance that it ever does
    double *rates; // its firings a cycle in the long run of an endless performance; else NULL
    double total_rate;
    size_t states; // of the chain, if it was solved

    // With `takes` above 0 all is estimated from that many seeds, each followed for `horizon`
    // cycles, and `shortest` and `longest` are only those seen. The errors hold at 95%.
    size_t takes;
    Rat horizon;
    double chance_error, mean_error, rate_error;
} Odds;

void odds_free(Odds *odds);

// A transition's part of all the firings in the long run.
static inline double odds_share(const Odds *odds, uint32_t transition) {
    return odds->total_rate > 0 ? odds->rates[transition] / odds->total_rate : 0;
}

// Whether no performance gets stuck or fails. A sample can only show that one does.
Answer odds_are_safe(const Odds *odds);
