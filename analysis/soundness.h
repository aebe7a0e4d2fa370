// Soundness, under `orders`: the net can always still end, it ends with nothing left over, and
// every transition can fire.
#pragma once
#include "analysis/trace.h"

// Enough offending markings to see what they have in common.
enum { OFFENDERS_MAX = 5 };

typedef struct {
    Answer holds;
    size_t count;      // of offending markings seen
    VEC(Trace) routes; // to the first few, dead ones before the rest
} Condition;

typedef struct {
    Answer sound;
    const char *reason; // why it is unknown; a constant string
    Failure failure;    // if an expression failed on the way
    Condition can_end, ends_cleanly;
    Answer all_fire;
    Indices never_fire;
    Indices unbounded; // places; a net with any is not sound, unless it is to end empty
    bool complete;     // the counts that follow are of the whole graph
    size_t markings;
    uint64_t edges;
    bool is_workflow;        // it has one source and one sink, and all else lies between them
    uint32_t assumed_source; // the place given a token because the net had none; else NO_INDEX
    bool assumed_final;      // it had no final marking, so that is one token on each sink
    Net *net;                // as it was judged: a copy that shares all but its places
} Soundness;

// The search's view and start do not matter, and `forbidden` is as in decide.h. Freed with
// soundness_free.
Soundness soundness_judge(const Search *search, unsigned forbidden);
void soundness_free(Soundness *soundness);
