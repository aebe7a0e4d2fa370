// The mixing desk: a strip of effects for each voice that asks for one, each orbit, and the master.
//
//     notes → the voice's strip → the orbit, with its delay and reverb → its strip → the master's
//
// What a voice sends to the delay and the reverb goes through its strip too. Only creating
// allocates.
#pragma once
#include "audio/voices/buses.h"
#include "audio/voices/cue.h"

typedef struct Desk Desk;

// A stem's desk has the whole mix's as its `leader`, and takes the gains of compressors and drives
// from it. The leader must be given the same cues and be run first, and no further ahead than its
// own `lead_blocks`.
Desk *desk_new(const Kernels *kernels, double rate, const Desk *leader, size_t lead_blocks);
void desk_free(Desk *desk);
// Touches all of its memory; see mixer_prefault.
void desk_prefault(Desk *desk);

// Cues come in order, once routed, each just before the block that holds its frame.
void desk_cue(Desk *desk, const Cue *cue);

// For each block these are called in this order. The first moves the voices' channels into their
// orbits' buses.
void desk_run_voices(Desk *desk, Buses shares[SHARES], int64_t frame);
// Whether an orbit has effects, which must then be run even on silence.
bool desk_has_orbit(const Desk *desk, int orbit);
void desk_run_orbit(Desk *desk, int orbit, Row sides[2]);
// A stem's desk leaves the sound as it is. Returns whether any effect gave out sound in this block.
bool desk_run_master(Desk *desk, Row sides[2]);
