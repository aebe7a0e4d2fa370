// A playing net, caught at one moment.
#pragma once
#include "analysis/run_report.h"
#include "engine/net/cursor.h"
#include "engine/piece/performance.h"

// Enough to follow a net that never repeats through days of playing.
#define CATCH_UP ((Budget){.steps_left = RUN_FULL_STEPS})

typedef struct {
    const Parts *parts;
    Opening *openings; // one a part; a part that has failed has a NULL net in its state
} Standstill;

// Its colours belong to `store`, and it lasts no longer than the performance.
Standstill standstill_of(Performance *performance, size_t net, Rat time, Store *store);
void standstill_free(Standstill *standstill);

// Whether no part has failed.
bool standstill_is_whole(const Standstill *standstill);

// Follows a part up to `time`, or with an invalid one to its loop, if CATCH_UP is enough for that.
bool part_catch_up(Run *run, size_t part, Rat time, Failure *failure);

// A standstill as one state of the whole net, at its next instant. The caller frees it.
State standstill_state(const Standstill *standstill, Rat time, Store *store);
