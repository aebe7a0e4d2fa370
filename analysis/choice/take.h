// Plays one net of a piece under one seed after another, silently and as fast as it can.
#pragma once
#include "engine/net/cursor.h"
#include "engine/piece/performance.h"

typedef enum { TAKE_GOES_ON, TAKE_ENDED, TAKE_STUCK, TAKE_WAITS, TAKE_FAILED } TakeFate;

// It must stay where it is until it is closed.
typedef struct {
    Piece piece; // a copy whose nets have the take's seed
    Net *nets;
    uint32_t net;
    Performance *performance; // only for a net that is fed
    Repeat feeds;
    Driver driver; // `stepper.fired` is what the last instant fired; `fault` is why it failed
    Cursor start, cursor;
    TakeFate fate;
} Take;

void take_open(Take *take, const Piece *piece, uint32_t net);
void take_close(Take *take);

// Starts again, with every net of the piece under that seed.
void take_start(Take *take, int64_t seed);
// Plays the next instant, unless it has stopped, the instant is after `until` or the budget has
// run out. Once it has stopped, `cursor.state.now` is its length.
bool take_step(Take *take, Rat until, Budget *budget);

// If not, one graph of the net's choices serves for every seed.
bool feeds_may_depend_on_seed(const Piece *piece, uint32_t net);
