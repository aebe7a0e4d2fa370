// A yes-or-no question about a net, such as `EF dead`, and the verdict on it.
#pragma once
#include "analysis/method_table.h"
#include "analysis/trace.h"
#include "engine/net/subnets.h"

// What `--reduce` chooses among.
#define METHOD_FLAG(flag, bit, name, function, use) REDUCE_##flag = 1 << (bit),
typedef enum { METHOD_TABLE(METHOD_FLAG) } Reduction;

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
    // An `!input` place, if the answer rests on what a performer may do with it or leave undone.
    const Place *performer;
} Verdict;

void verdict_free(Verdict *verdict);

// A formula that says whether some state can be reached: `EF f` or `AG f`, perhaps negated.
typedef struct {
    const Formula *test; // NULL if it has another shape
    bool truth;          // of the test, in the state that is looked for
    Answer if_found;
} Reach;

Reach reach_of(const Formula *formula);

// Whether the states looked for are all the dead ones, or the stuck ones.
bool reach_is_deadlock(Reach reach);

// The subnets that run independently in the search's view. Freed with subnets_free.
Subnets subnets_in_view(const Search *search);
