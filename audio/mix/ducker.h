// Turns an orbit down at an onset and lets it back up. All zeros is one at rest.
#pragma once
#include "audio/kernels/kernels.h"
#include "audio/voices/note.h"

typedef struct {
    int64_t start;
    double from, depth; // how far down it was at the start, and goes
    double fall_frames, rise_frames;
    size_t drawn; // frames of this block's gain
    Row gain;
} Ducker;

// Starts a duck at `frame`, which is in the block that starts at `block_frame`.
void ducker_start(Ducker *ducker, Duck duck, int64_t frame, int64_t block_frame, double rate);
// Ends the block. NULL if its gain is 1 throughout.
const Row *ducker_gain(Ducker *ducker, int64_t block_frame);
