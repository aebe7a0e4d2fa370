// Answers a yes-or-no question about a net, by the fastest means that is sound for both.
#pragma once
#include "analysis/trace.h"

// What `--reduce` chooses among. Each keeps the answer, and only saves work.
typedef enum {
    REDUCE_SUBNETS = 1 << 0,   // take independent parts apart, and leave out those not asked about
    REDUCE_TRAPS = 1 << 1,     // see from the arcs alone that something can always fire
    REDUCE_COUNTERS = 1 << 2,  // stop counting a growing place once its count no longer matters
    REDUCE_STRUCTURE = 1 << 3, // make the net smaller before searching it
    REDUCE_WALKS = 1 << 4,     // look for a witness along a few random walks
    REDUCE_STUBBORN = 1 << 5,  // follow only one order of firings that do not affect each other
    REDUCE_SPLIT = 1 << 6,     // ask about each side of `&` or `|` on its own
    REDUCE_COLOURS = 1 << 7,   // erase colours that have no say in what fires
    REDUCE_EQUATION = 1 << 8,  // rule a marking out by counting firings, in any order
    REDUCE_ORDERS = 1 << 9,    // what no order reaches, no performance does
    REDUCE_BOUNDARIES = 1 << 10, // sum up a net's parts one by one, as automata over their ports
    REDUCE_UNFOLDING = 1 << 11,  // give each colour a place of its own, so that the others apply
    REDUCE_SYMMETRY = 1 << 12,   // visit one of the markings that only differ in who is who
    REDUCE_SWEEP = 1 << 13,      // forget the markings that a progress measure has left behind
    // Pass over a reduction where it would not pay. It has no name, so any list forbids it.
    REDUCE_AT_WILL = 1 << 30,
} Reduction;

// In the order of their bits, ending with NULL.
extern const char *const REDUCTION_NAMES[];

// All but `search`'s first four fields and `formula` may be left zero.
typedef struct {
    Search search; // its `keep_`, `watched` and `ceilings` are the methods' own business
    const Formula *formula;
    bool dead_states_end;          // a dead state has no next state, instead of looping on itself
    unsigned forbidden;            // reductions not to use
    unsigned passes;               // of structural reduction that have led to this question
    const struct Measure *measure; // of progress, for a sweep
} Question;

// `EF dead`, and `EF (dead & !final)`: a net that has ended or is waiting is not stuck.
extern const Formula CAN_BE_DEAD, CAN_GET_STUCK;

typedef struct {
    Answer answer;
    const char *reason;  // why it is unknown; a constant string
    Failure failure;     // if an expression failed on the way, which is the reason
    unsigned used;       // reductions
    size_t markings;     // visited on the way
    size_t most_held;    // of those at one time, by a sweep
    Trace trace;         // a counterexample or an example, where a route can be one
    bool trace_too_long; // there is one, but with too many steps to keep
} Verdict;

// It changes nothing but the search's store, so any thread with a store of its own may call it.
Verdict decide(const Question *question);
void verdict_free(Verdict *verdict);
