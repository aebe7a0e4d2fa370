// Makes a Space of a joint. Its markings, transitions and dead states are those of the search's own
// net, and a state is dead only once nothing else that the formula names can change either.
#pragma once
#include "analysis/joint/step.h"

// These are for a space with such an explorer.
Joint *space_joint(Space *space);

// Visits the move that an edge stands for. Returns false if it is none: time passing in a gap, or a
// dead state forgetting what fired.
bool space_visit_move(Space *space, uint32_t state, size_t edge, JointVisitor visit, void *context);

// How long the state lies after its last instant.
Rat space_time_into_gap(Space *space, uint32_t state);
