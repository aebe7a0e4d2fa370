// What happens when a net is played: whether it stops or loops, how long the loop is, and which
// transitions never get to fire.
#pragma once
#include "engine/net/run.h"

#include <gmp.h>

typedef enum {
    RUN_UNKNOWN, // it was still going, with no loop, when the budget ran out
    RUN_LOOPS,
    RUN_STUCK,
    RUN_ENDED,
    RUN_WAITING, // only tokens from outside could make it go on, and its feeds bring none that do
    RUN_FAILED,  // an expression failed or a limit was met; see `fault`
} RunFate;

typedef enum {
    TRANSITION_UNDECIDED, // it has not fired yet, and the run was not followed to its end
    TRANSITION_NEVER_FIRES,
    TRANSITION_FIRES,   // at least once
    TRANSITION_STARVES, // in the lead-in, and never in the loop
    TRANSITION_RECURS,  // in the loop
} TransitionFate;

typedef struct {
    const Net *net;
    RunFate fate;
    Rat at;          // when it stopped or failed; if unknown, how far it was followed
    Marking marking; // where it stopped; its colours last as long as the run
    Failure fault;
    bool runs_forever; // some subnet is sure to, even if the whole has no known period
    Rat lead_in;       // these two for RUN_LOOPS
    mpq_t period;
    TransitionFate *transitions;
    // Firings in one period of the transition's own subnet, which may be shorter than the net's.
    int64_t *loop_firings;
    bool *grows; // for each place: it gains tokens for ever
} RunReport;

// Efforts for a glance before playing (a few milliseconds) and for a full answer (about a second).
enum { RUN_GLANCE_STEPS = 200000, RUN_FULL_STEPS = 40000000 };

// Follows the run for up to `steps`. Asking again with more goes on from where it got to.
RunReport run_report(Run *run, int64_t steps);
void run_report_free(RunReport *report);
