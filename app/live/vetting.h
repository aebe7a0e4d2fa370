// Pre-flight for an edit, from the marking that will be playing when it is taken.
#pragma once
#include "analysis/effort.h"
#include "analysis/handover/handover.h"
#include "app/live/edition.h"

#define EDIT_REFUSED "the edit is refused, and the piece plays on\n"

// Plays the edit's first cycle silently. Reports a voice that fails or runs away, and returns
// false.
bool edit_plays(const Edition *edition, Performance *trial, Rat at);

typedef struct {
    Answer sound;  // no `!check` fails
    bool finished; // more effort would add nothing
    Text verdict;  // a line for each net
    Text warnings; // for the nets that will get stuck or fail, and an `!end` that is near
} Vetting;

// A failed check is reported, with its witness. A glance takes a few milliseconds.
Vetting edit_vet(const Edition *edition, Performance *trial, Rat at, Rat cps,
                 const atomic_bool *thorough_until);
void vetting_free(Vetting *vetting);

// Appends a line for each part that the edit restarts.
void write_restarts(Text *out, const Handover *handover);
