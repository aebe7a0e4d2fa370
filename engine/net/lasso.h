// Finds out whether a performance ends in a loop or stops. (A *lasso* is a lead-in followed by a
// loop.) It uses Brent's cycle detection: each state is compared with one saved state, which is
// replaced after 1, 2, 4, 8… steps, so only two states are ever kept.
#pragma once
#include "engine/net/cursor.h"

typedef enum { LASSO_SEARCHING, LASSO_LOOPS, LASSO_STOPS, LASSO_FAILED } LassoKind;

typedef struct {
    LassoKind kind;
    // For a loop: from the instant after `saved` the firings repeat, while each place gains its
    // `growth` a period. That growth is proved never to change what fires.
    Cursor saved;
    Rat period;
    int64_t *growth;
    // The first instant at which it was idle and either final or past help from outside; or
    // invalid.
    Rat halted_at;
    bool halted_final;
    Marking halted_marking;
    Rat idle_since; // the start of its latest idle spell
    Rat reach;      // the longest that any event has lasted after its instant
    Rat sounds_until;
    bool *has_fired;

    int64_t steps, next_save;
    bool have_saved, hopeless, was_idle;
    uint32_t witness;      // the place that last told the states apart
    VEC(uint64_t) refuted; // sets of growing places that failed since the last save
    Repeat feeds;
} Lasso;

void lasso_open(Lasso *lasso, const Net *net);
void lasso_close(Lasso *lasso);
void lasso_mark(const Lasso *lasso, Store *store);

// Takes account of how long a firing is heard.
void lasso_hear(Lasso *lasso, const Firing *firing);
// Takes in the instant that `walker` has just performed. This overwrites the driver's record of it.
void lasso_observe(Lasso *lasso, const Cursor *walker, Driver *driver, Budget *budget);
