// The orbits: each has a delay and a reverb that its notes send to, and can be ducked. Only notes
// that send to an effect change its settings, so a dry note leaves the echoes alone.
#pragma once
#include "audio/mix/desk.h"

typedef struct Orbits Orbits;

// Only this allocates.
Orbits *orbits_new(const Kernels *kernels, Desk *desk, double rate);
void orbits_free(Orbits *orbits);
// For mixer_prefault: the effects that the note is the first to need.
void orbits_prefault(Orbits *orbits, const Note *note);

// Hears a note that starts in the block at `block_frame`.
void orbits_cue(Orbits *orbits, const Cue *cue, int64_t block_frame);
// Adds that block of each orbit to one of the `pairs` in `out`, taking them in turn, and spoils
// `shares`. Returns whether an effect sounded.
bool orbits_mix(Orbits *orbits, Buses shares[SHARES], int64_t block_frame, Row (*out)[2],
                size_t pairs);
