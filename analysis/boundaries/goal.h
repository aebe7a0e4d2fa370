// The test of the marking that is looked for, in a form that can be added up segment by segment.
// For `tokens(bit.*.one) >= 1000`, that is one running total. Each atom of the test has such a
// *tally*, and a *reading* holds the value of each tally for the segments so far.
#pragma once
#include "analysis/reduce/problem.h"

enum { TALLIES_MAX = 64 };

// The tally for `dead` holds the labels that the segments so far would let a transition leave
// under, or else this, once one of their own is enabled.
#define ALIVE UINT64_MAX

typedef struct {
    uint64_t full; // it stops counting here; ALIVE for `dead`
    bool wants_full;
} Tally;

// A place adds `base + factor * tokens` to a tally, which is never negative up to its ceiling.
typedef struct {
    uint32_t place, tally;
    int64_t base, factor;
} Share;

typedef struct {
    const Formula *test;
    int64_t *ceilings; // the most tokens that each place is expected to hold
    VEC(Tally) tallies;
    VEC(Share) shares; // by place
    size_t *first_share;
} Goal;

// False if the test has too many atoms or too large numbers. Freed with goal_free either way.
bool goal_init(Goal *goal, const Problem *problem);
void goal_free(Goal *goal);

// Whether the test holds of a reading of all segments, or if not `complete`, still could.
bool goal_allows(const Goal *goal, const uint64_t *reading, bool complete);

// Readings one after another: the best that some segments can offer.
typedef VEC(uint64_t) Outlook;

// Gathers a reading, unless it is hopeless. Only outlook_settle makes an outlook of what is
// gathered.
void outlook_gather(Outlook *gathered, const Goal *goal, const uint64_t *reading);
// Puts them in order, and drops those that a neighbour is as good as in every tally.
void outlook_settle(Outlook *gathered, const Goal *goal);
