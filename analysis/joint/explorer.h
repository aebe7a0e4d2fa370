// Makes a Space of a joint. Its markings, transitions and dead states are those of the search's own
// net, and a state is dead only once nothing else that the formula names can change either.
#pragma once
#include "analysis/joint/step.h"
#include "analysis/trace.h"

// For a search that search_is_joint accepts.
Explorer *joint_explorer_new(Space *space);

// What the space asks of that explorer alone: any atom, and the time that an edge takes.
bool joint_explorer_holds(Explorer *explorer, uint32_t state, const Formula *atom);
Lapse joint_explorer_lapse(const Explorer *explorer, const Edge *edge);

// The rest is for a space with such an explorer.
Joint *space_joint(Space *space);

// Visits the move that an edge stands for. Returns false if it is none: time passing in a gap, or a
// dead state forgetting what fired.
bool space_visit_move(Space *space, uint32_t state, size_t edge, JointVisitor visit, void *context);

// How long the state lies after its last instant.
Rat space_time_into_gap(Space *space, uint32_t state);
