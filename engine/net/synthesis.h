// Works out the most permissive controller for a net's kept rules (supervisory control): the
// greatest set of states in which every rule can be kept by choosing among the outcomes of rounds.
#pragma once
#include "engine/net/cursor.h"

// Gives the net a controller, which piece_free frees. False, with the reason in `failure`, if the
// rules cannot be kept from the start, or the net has too many states to tell.
bool controller_synthesise(Net *net, const KeptRule *rules, uint32_t rule_count, const Store *store,
                           Failure *failure);

// An edit or a poke can leave a net in a state that its controller has never seen. This teaches the
// stepper the winning states that follow from there. It does nothing for a net with no controller.
void controller_extend(Stepper *stepper, const Cursor *start);
