// Whether a pattern is a periodic function of the state of some nets. If it is, a search needs to
// keep only those nets and the time within the period: the phase.
#pragma once
#include "engine/pattern/node.h"

// How a search comes by what a net does.
typedef enum {
    NET_IN_STATE,    // it is part of the search's state
    NET_FROM_RUN,    // it has only one performance, which its run gives
    NET_NEVER_LOOPS, // the same, but there is no use in looking for that run's loop
} NetSource;

typedef struct {
    Periodicity periodicity; // while the nets in the state are held still
    bool reads_state;
    // It reads one of them at another speed, or from a fixed time: the state cannot say what it
    // plays. A reading that is only late or early shows when the pattern is queried.
    bool out_of_step;
} Phase;

// `sources` has an entry for each net of the query.
Phase phase_of(Query *query, Value pattern, const NetSource *sources);

// Visits each node that reads a net or a knob. `values_matter` says whether the values that the
// node gives can move the pattern's onsets, or are wanted anyway.
typedef void (*ReaderVisitor)(void *context, const Object *node, bool values_matter);
void pattern_each_reader(Value pattern, bool values_matter, ReaderVisitor visit, void *context);
