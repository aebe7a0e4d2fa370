// What a net did, written down, so that patterns can read a performance other than the seed's: the
// present of a state that a search has reached, or a witness. A net that has one (Net.recording) is
// read through its run as usual.
#pragma once
#include "engine/net/pages.h"

// All zeros, but for `counts`, is an empty recording that is known for all time.
typedef struct Recording {
    Firings firings; // oldest first
    VEC(CountChange) changes;
    int64_t *counts;     // of each place, before the first change
    const bool *subnets; // those that are recorded, while the others run as usual; NULL for all
    Rat reach;           // the furthest that any event lies from its instant
    Rat origin;          // added to every time; invalid for none
    Rat ended_at;        // as run_ended_by has it

    // If `period` is valid, the firings and changes from these on repeat for ever. They lie within
    // one period from `loop_from`.
    Rat loop_from, period;
    size_t first_looped_firing, first_looped_change;

    // Reading at or after `known_until`, if that is valid, sets `overrun`. Reading also lowers
    // `earliest_read`, if that is valid. Both include the origin.
    Rat known_until, earliest_read;
    bool overrun;
} Recording;

void recording_add_firing(Recording *recording, Firing firing);
void recording_free(Recording *recording);

// These append what run.h describes.
void recording_firings(Recording *recording, Span span, Budget *budget, Firings *out);
void recording_counts(Recording *recording, uint32_t place, Span span, Budget *budget,
                      CountHistory *out);
Repeat recording_repeat(const Recording *recording);
