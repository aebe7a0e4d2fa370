// The state-space report: a net's standard properties in one view, such as its number of markings,
// the bounds on its places, and whether it is live, reversible and fair.
#pragma once
#include "analysis/space/space.h"

#include <gmp.h>

// What holds of a transition on every endless route, weakest first.
typedef enum {
    FAIRNESS_UNKNOWN,
    FAIRNESS_NONE,
    FAIRNESS_JUST,      // it fires in the end if it stays enabled
    FAIRNESS_FAIR,      // it fires again and again if it is enabled again and again
    FAIRNESS_IMPARTIAL, // it fires again and again; so too if there is no endless route
} Fairness;

typedef struct {
    Answer fires;
    Answer live; // from every state it can come to fire
    Fairness fairness;
} TransitionFacts;

// Nothing is known of an `!input` place, nor under `orders` of a fed one.
typedef struct {
    int64_t least, most;    // of those seen
    bool exact, most_exact; // both are the true bounds; at least `most` is
    Answer unbounded;
} PlaceFacts;

// The bounds on one colour in one coloured place.
typedef struct {
    uint32_t place;
    Value colour;
    int64_t least, most;
} ColourBound;

typedef struct {
    bool complete;      // the counts are exact; else they are of what was seen
    bool infinite;      // there are surely endless markings
    const char *reason; // why it is not complete; a constant string
    Failure failure;    // if an expression failed on the way
    mpz_t markings, edges;
    // The rest is left unknown by a report that only counts.
    bool ends_counted; // the next two are known
    mpz_t dead_markings;
    mpz_t home_markings; // those that can be reached from every other
    Answer can_die, can_cycle, reversible;
    int64_t most_in_marking; // negative if unknown
    TransitionFacts *transitions;
    PlaceFacts *places;
    VEC(ColourBound) colours; // a place's are together; only where the place's bounds are exact
    // Where no state has a choice: the steps before the loop, and in it. A dead state is a loop
    // of 1.
    size_t lead_in, period;
} SpaceReport;

typedef struct {
    Search search; // from the net's own start
    bool only_count;
    unsigned forbidden; // reductions, as in decide.h
} ReportOptions;

// Freed with report_free.
SpaceReport report_on_net(const ReportOptions *options);
void report_free(SpaceReport *report);

// Adds what follows from a dead state, which may be the start.
void report_note_deadlock(SpaceReport *report, const Net *net, bool at_start);

// Over all but `!input` places. The most tokens in any one is negative if unknown or unlimited.
int64_t report_most_tokens(const SpaceReport *report, const Net *net);
Answer report_is_safe(const SpaceReport *report, const Net *net);
// Whether every transition is live.
Answer report_is_live(const SpaceReport *report, const Net *net);
