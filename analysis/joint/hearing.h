// What patterns hear of a joint's members: the recordings of their recent past, and the queries
// that read those. Whatever returns false has revised the joint, or set its failure.
#pragma once
#include "analysis/joint/state.h"

// Fills in what the member did before the search's start.
void hearing_start(Joint *joint, const Member *member, Recording *past);
// Takes in a round's firings, whose times count from the present.
bool hearing_add_round(Joint *joint, const Member *member, Recording *past, Firings *fired);
// Takes in the marking with which an instant ends.
void hearing_add_marking(const Joint *joint, const Member *member, Recording *past,
                         const Marking *marking);
// Moves the present on, and forgets what no pattern looks back to.
void hearing_pass_time(const Joint *joint, Recording *past, Rat elapsed);

// Appends the pattern's onsets at the clock's time, and brings its `next` forward to the one after.
// The members that it reads have settled, and their recordings are in place. Only a feed's onsets
// have colours.
bool hearing_onsets(Joint *joint, JointPattern *pattern, bool is_feed, JointClock *clock,
                    FedTokens *now);

// Whether the piece has ended when every net follows its seed. If it soon will, that is an instant.
bool hearing_run_has_ended(Joint *joint, JointClock *clock);
