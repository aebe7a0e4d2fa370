// Lists everything that can happen next in a performance. If two transitions want one token under
// `random`, there are two outcomes. These are the edges of the `played` view.
#pragma once
#include "engine/net/monitor.h"

// A round that fired, or time passing up to a landing.
typedef struct {
    const State *after;  // its `now` has moved on by the time that the step took
    const Firing *fired; // in order
    size_t fired_count;
    bool by_region;   // time passed only as far as the next region, since tokens may come meanwhile
    Observation seen; // by the net's kept rules
} Outcome;

typedef bool (*OutcomeVisitor)(void *context, const Outcome *outcome);

// Visits each distinct outcome until the visitor returns false: one under a fixed policy, every
// result of the race under `random`, and when exploring, with and without each transition that
// needs an open place. In a timed net, tokens from outside may come in any region of time; see
// regions.h. A state with no outcome is stuck, ended or waiting; one that only waits for
// outside tokens also has the outcome in which nothing fires, so the wait may last for ever.
// A net with rules to keep has only the outcomes that its controller allows, if there are any.
// Returns false if the visitor did or on a failure, which includes a race too large to list.
bool outcomes_each(const State *state, Stepper *stepper, OutcomeVisitor visit, void *context);

typedef VEC(double) Chances;

// The same, leaving in `chances` how likely each outcome was, in the order of the visits. They add
// up to 1. The stepper must not be exploring, since there are no odds on what comes from outside.
bool outcomes_weigh(const State *state, Stepper *stepper, OutcomeVisitor visit, void *context,
                    Chances *chances);
