// The state of a playing net at one moment, subnet by subnet. Edits and pokes start from it.
#pragma once
#include "analysis/run_report.h"
#include "engine/net/cursor.h"
#include "engine/piece/performance.h"

// Enough to follow a net that never repeats through days of playing.
#define CATCH_UP ((Budget){.steps_left = RUN_FULL_STEPS})

typedef struct {
    const Subnets *subnets;
    Opening *openings; // one a subnet; a subnet that has failed has a NULL net in its state
} RunState;

// Its colours belong to `store`, and it lasts no longer than the performance.
RunState run_state_at(Performance *performance, size_t net, Rat time, Store *store);
void run_state_free(RunState *frozen);

// Whether no subnet has failed.
bool run_state_is_whole(const RunState *frozen);

// Follows a subnet up to `time`, or with an invalid one to its loop, if CATCH_UP is enough for
// that.
bool subnet_catch_up(Run *run, size_t subnet, Rat time, Failure *failure);

// All its subnets as one state of the whole net, at its next instant. The caller frees it.
State run_state_joined(const RunState *frozen, Rat time, Store *store);
