// A note's level over one block: envelope, fades and tremolo. In most blocks that is a straight
// line, which the mix applies for nothing; only the others need a curve.
#pragma once
#include "audio/voices/playhead.h"

// A half-cosine fall that starts at an age, for a note that is stopped early.
typedef struct {
    double age, frames;
} Stop;

// The line from the block's first frame to the next block's, times the curve if there is one.
typedef struct {
    float first, next;
    bool curved;
    Row curve;
} Amplitude;

void amplitude_find(Amplitude *amplitude, const Kernels *kernels, const Note *note, Stop stop,
                    double age);

// A rough measure of how much there is still to hear of a note, for choosing one to give up.
double amplitude_remaining(const Note *note, double age);
