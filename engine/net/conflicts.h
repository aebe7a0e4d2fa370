// Groups the entrants of a race so that order can matter only within a group.
#pragma once
#include "engine/net/agenda.h"

// For each of `stepper->turns`, the position of the first turn in its group. The caller frees it.
uint32_t *conflict_sets(const State *state, const Stepper *stepper);
