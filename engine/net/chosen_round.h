// The round that a performance plays. It is the one that the policy gives, unless the net is being
// steered, or that round would break a kept rule. Either way it is one of the state's outcomes.
#pragma once
#include "engine/net/state.h"

// As state_round.
bool chosen_round(State *state, Stepper *stepper);
