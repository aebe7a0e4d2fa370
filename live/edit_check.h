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
    bool refuses;  // the edit breaks a `!check`
    bool finished; // more effort would add nothing
    Text verdict;  // a line for each check and net
    Text errors;   // each check that it breaks, with its witness
    Text warnings; // other failed checks, nets that will get stuck or fail, an `!end` that is near
} EditCheck;

// A check that fails counts against the edit only if the edit is the cause, which `unedited` helps
// to tell: it is the set as it would go on without the edit, or all zeros if that has no checks. If
// it is NULL, every failure counts.
//
// With no `cancel` in the effort it is a quick check, of a few milliseconds. With one it is
// thorough, and goes on until it knows or that is set.
EditCheck edit_check(const Trial *trial, const Trial *unedited, Effort effort);
void edit_check_free(EditCheck *check);
