// Answers a yes-or-no question about a net, such as `EF dead`. It tries the methods of
// method_table.h in turn, and each either settles the question or passes.
#pragma once
#include "analysis/method_table.h"
#include "analysis/trace.h"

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

// It changes nothing but the search's store, so any thread with a store of its own may call it.
Verdict decide(const Question *question);
void verdict_free(Verdict *verdict);

// The rest is for methods. Each returns false, with the verdict untouched but for its count of
// markings, if it does not apply or cannot settle the question.
#define METHOD_PROTOTYPE(flag, bit, name, function, use)                                           \
    bool function(const Question *question, Verdict *verdict);
METHOD_TABLE(METHOD_PROTOTYPE)

// Puts the verdict on another question in this one's place, adding up what both have used.
void decide_instead(const Question *question, Verdict *verdict);

// A search this long costs about a millisecond, and shows whether something cleverer is needed.
enum { PROBE_MARKINGS = 1000 };

// A formula that says whether some state can be reached: `EF f` or `AG f`, perhaps negated.
typedef struct {
    const Formula *test; // NULL if it has another shape
    bool truth;          // of the test, in the state that is looked for
    Answer if_found;
} Reach;

Reach reach_of(const Formula *formula);

// Whether the states looked for are all the dead ones, or the stuck ones.
bool reach_is_deadlock(Reach reach);
