// Judges a CTL formula at the start of a space. The space need not be complete: whatever depends on
// states that were not expanded is unknown.
#pragma once
#include "analysis/space/space.h"

typedef struct {
    Answer answer;
    // From the start, as far as one route can show the answer. The caller frees it.
    Indices path;
    size_t loop_from; // the path's last state is the one at this index again; else NO_INDEX
} Judgement;

// The space must watch the formula if that has `firing` atoms. A dead state loops on itself, unless
// `dead_states_end`: then it has no next state, and a path may end there.
Judgement ctl_judge(Space *space, const Formula *formula, bool dead_states_end);

// Whether it takes only statements about all paths for the formula to have that truth value. Then
// it has it in any space whose routes are among those of a space where it does.
bool ctl_is_universal(const Formula *formula, bool truth);
