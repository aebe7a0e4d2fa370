// The performance of one connected subnet, from a given state on. Once its loop is known, any later
// time is read from the loop's first periods, so cycle 1,000,000 costs no more than cycle 1.
#pragma once
#include "engine/net/loop.h"

typedef struct Track Track;

// `start` is copied, and may be of another net of the same shape; NULL is the initial marking at 0.
Track *track_new(const Net *net, const Store *store, Feeder feeder, const Opening *start);
void track_free(Track *track);
void track_release(Track *track);

// Looks for the loop or the stop until it is found or `time` is passed; an invalid time never is.
// Returns false if the budget ran out first.
bool track_search(Track *track, Rat time, Budget *budget);
const Lasso *track_lasso(const Track *track);
// The state in which the search stands.
const Cursor *track_frontier(const Track *track);
Store *track_store(const Track *track);
// Only for a track that loops.
const RunLoop *track_loop(Track *track);
// Why it could not go on, if it failed.
const Failure *track_fault(const Track *track);

// These append what run.h describes, for this subnet and in its numbering. With `extended`, the
// loop that it must have is read as if it had always been going.
void track_firings(Track *track, Span span, bool extended, Budget *budget, Firings *out);
void track_counts(Track *track, uint32_t place, Span span, bool extended, Budget *budget,
                  CountHistory *out);

// The state just before the instant at `time`, or at `time` if there is none: what is due then has
// not landed. Its colours last until the track is next used. False if the budget ran out.
bool track_state_before(Track *track, Rat time, Budget *budget, Cursor *cursor);
// All that it takes to go on from `time`, with what is due then landed. Its colours belong to
// `store`, and the caller frees it. False if the budget ran out or the track has failed by then.
bool track_opening_at(Track *track, Rat time, Store *store, Budget *budget, Opening *opening);
