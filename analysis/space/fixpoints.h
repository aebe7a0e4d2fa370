// The two questions about paths that the temporal operators, liveness and soundness come down to.
// Sweeping the states in their own order reads memory in a line, and mostly settles a question in a
// few passes; where it does not, the components do. Each returns false if the search was cancelled.
#pragma once
#include "analysis/space/space.h"

// Adds to `goal` each state from which a path through `within` leads to it. NULL is every state.
bool fixpoint_reaching(Space *space, const Bits *within, Bits *goal);

// The same, but a path may also stay `within` for ever, as it does in a dead state.
bool fixpoint_staying(Space *space, const Bits *within, Bits *goal);

// Whether some route goes on for ever, in a complete space.
Answer fixpoint_has_cycle(Space *space);
