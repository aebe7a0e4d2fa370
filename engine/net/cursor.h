// Steps through a net's performance one instant at a time. At each instant the outputs that are due
// arrive first, then fed tokens, and then the rounds are played.
#pragma once
#include "engine/net/feed.h"
#include "engine/net/state.h"

typedef struct {
    State state;        // after the last instant
    Rat next;           // the next instant; invalid once nothing more can happen
    Rat fed_from;       // fed tokens before this time have been delivered, and
    bool fed_inclusive; // whether those at it have too
    bool idle;          // at the last instant nothing fired, and nothing was busy or running
} Cursor;

// The first instant at or after `time` at which a net that has been disturbed tries a round.
static inline Rat net_first_instant(const Net *net, Rat time) {
    Rat grid = net->rules.grid;
    return net->rules.timing == TIMING_TIMED
               ? time
               : rat_mul(rat_int(rat_ceil(rat_div(time, grid))), grid);
}

// Takes the state, whose first instant is its `now`.
Cursor cursor_start(State state);
Cursor cursor_copy(const Cursor *source);
void cursor_assign(Cursor *cursor, const Cursor *source);
void cursor_free(Cursor *cursor);

// Where a performance is taken up in mid-flow: at `cursor.state.now`.
typedef struct Opening {
    Cursor cursor;
    Firings sounding; // earlier firings that are still running or being heard, oldest first
} Opening;

// The round of a firing that a performer asked for.
#define OUT_OF_TURN UINT32_MAX

void opening_adopt_colours(Opening *opening, Store *store);
void opening_free(Opening *opening);

// What all the cursors on one net share.
typedef struct {
    Store *store;    // for the colours that firing makes
    Stepper stepper; // `fired` and `touched` describe the last instant
    Feed feed;
    bool watch_races, raced; // `raced` is set if a watched round could have gone another way
    Failure fault;           // why the net could not go on at `fault_at`
    Rat fault_at;
    VEC(Arrival) arriving;
} Driver;

// The driver must stay where it is until it is closed.
void driver_open(Driver *driver, const Net *net, const Store *parent, Feeder feeder);
void driver_close(Driver *driver);
void driver_mark(const Driver *driver);

// Performs the instant `cursor->next`, which must be valid. Returns false, leaving the cursor as it
// was, if the budget has run out. A fault ends the cursor, and is kept in the driver.
bool cursor_step(Cursor *cursor, Driver *driver, Budget *budget);

// For replaying a stretch that has been paid for once.
#define UNMETERED ((Budget){.steps_left = INT64_MAX / 2})

static inline bool cursor_is_before(const Cursor *cursor, Rat time) {
    return rat_valid(cursor->next) && rat_less(cursor->next, time);
}
