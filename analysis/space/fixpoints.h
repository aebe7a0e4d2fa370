// The two fixpoints that the temporal operators, liveness and soundness reduce to: which states can
// reach a set, and which can stay in one for ever. Passing over the states in order reads memory
// sequentially, and usually settles it in a few passes. If it does not, the strongly connected
// components are used instead. Each function returns false if the search was cancelled.
#pragma once
#include "analysis/space/space.h"

// Adds to `goal` each state from which a path through `within` leads to it. NULL is every state.
bool fixpoint_reaching(Space *space, const Bits *within, Bits *goal);

// The same, but a path may also stay `within` for ever, as it does in a dead state.
bool fixpoint_staying(Space *space, const Bits *within, Bits *goal);

// Whether some route goes on for ever, in a complete space.
Answer fixpoint_has_cycle(Space *space);
