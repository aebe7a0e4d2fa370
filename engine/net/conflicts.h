// Finds the conflict sets of a round. Two transitions that want the same token are in one set; the
// order in which transitions are tried can matter only within a set.
#pragma once
#include "engine/net/agenda.h"

// For each of `stepper->turns`, the position of the first turn in its group. The caller frees it.
uint32_t *conflict_sets(const State *state, const Stepper *stepper);
