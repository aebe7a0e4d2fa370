// Tokens from outside may reach a timed net at any time, but few of those times differ. Let every
// duration be a multiple of one unit. Two states are in one region if they have the same dues, each
// as many whole units away, with what is left over in the same order, and zero for the same ones.
// Whatever can happen from one can happen from the other (Alur and Dill's regions).
#pragma once
#include "engine/net/state.h"

// The longest time that divides the grid and each constant duration. Invalid if it is too fine.
Rat region_unit(const Net *net);

// An instant in the next region, for a state with dues.
Rat region_next_instant(const State *state, Rat unit);

// Moves the dues to those of the one state that stands for the region. False if that is too fine.
bool region_centre(State *state, Rat unit);
