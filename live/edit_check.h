// Tries out an edit in silence, from the marking that will be playing when it comes in. These
// functions touch only the trial that they are given, so any thread may call them.
#pragma once
#include "analysis/effort.h"
#include "analysis/handover/handover.h"
#include "live/history.h"

#define EDIT_REFUSED "the edit is refused, and the piece plays on\n"

// A spare performance of a version, from cycle `at` on. It owns both. All zeros is none.
typedef struct {
    Version *version;
    Performance *performance;
    Rat at, cps;
} Trial;

Trial trial_new(Version *version, const Handover *handover, Rat cps);
void trial_free(Trial *trial);

// Plays the first cycle. False if a voice fails or runs away in it.
bool trial_plays(const Trial *trial, Text *messages);

typedef struct {
    bool refuses;  // a `!check` fails
    bool finished; // more effort would add nothing
    Text verdict;  // a line for each check and net
    Text errors;   // each failed check, with its witness
    Text warnings; // for the nets that will get stuck or fail, and an `!end` that is near
} EditCheck;

// With no `cancel` it is a quick check, of a few milliseconds. With one it is thorough, and goes on
// until it knows or that is set.
EditCheck edit_check(const Trial *trial, const atomic_bool *cancel);
void edit_check_free(EditCheck *check);
