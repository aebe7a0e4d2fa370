// Makes finite the times at which a token from outside can reach a timed net (Alur and Dill's
// regions). If the only thing pending is due in one cycle, a token that comes after 0.3 cycles has
// the same effect as one after 0.4, so only one of them need be tried.
//
// In general, let every duration be a multiple of one unit. Two states are in one region if the
// same things are due in both, each the same number of whole units away, and the fractions left
// over are in the same order and are zero for the same ones. Whatever can happen from one state can
// then happen from the other.
#pragma once
#include "engine/net/state.h"

// The longest time that divides the grid and each constant duration. Invalid if it is too fine.
Rat region_unit(const Net *net);

// An instant in the next region, for a state with dues.
Rat region_next_instant(const State *state, Rat unit);

// Moves the dues to those of the one state that stands for the region. False if that is too fine.
bool region_centre(State *state, Rat unit);
