// The two questions about paths that operators with a time bound come down to, in a space whose
// edges take time. Each fills `times`, which has room for every state, and returns false if the
// search was cancelled or a time overflowed.
#pragma once
#include "analysis/space/space.h"

#define NEVER ((Lapse){{0, 0}, 0})

// Whether it is at most that many cycles. NEVER is not.
bool lapse_is_within(Lapse lapse, Rat cycles);

// The least time to the goal, or NEVER if that is more than `bound`.
bool times_to_reach(Space *space, const Bits *goal, Rat bound, Lapse *times);

// The longest time to a state that is not `within`: NEVER for a path that stays. A state that is
// not expanded stays if `hopeful`, and else leaves at once.
bool times_to_leave(Space *space, const Bits *within, bool hopeful, Lapse *times);

// Extends the path along the times that one of those gave, until it gets to the goal or more than
// `bound` has passed. Returns the index from which it loops, or NO_INDEX.
size_t times_follow(Space *space, const Lapse *times, const Bits *goal, Rat bound, Indices *path);
