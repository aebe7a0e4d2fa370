// Measures a loop that lasso.h has found: the earliest time from which it repeats, and what fires
// in one period.
#pragma once
#include "engine/net/lasso.h"

typedef struct {
    Rat lead_in;      // from here on, firings and the markings of places that do not grow repeat
    Rat heard_from;   // from here on the onsets repeat as well, whatever the delays and durations
    int64_t *firings; // of each transition in one period
    int64_t rounds;   // how many times the shortest repeat fits into that period
    bool silent;      // nothing fires in the loop; only fed tokens arrive
} RunLoop;

// Replays from `start`, which is where the lasso's search began. The caller frees `firings`.
RunLoop loop_measure(const Lasso *lasso, const Cursor *start, Driver *driver);
