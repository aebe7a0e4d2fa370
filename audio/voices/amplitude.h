// A note's level over one block: envelope and fades. In most blocks that is a straight
// line, which the mix applies for nothing; only the others need a curve.
#pragma once
#include "audio/voices/note.h"

// A half-cosine fall that starts at an age, for a note that is stopped early.
typedef struct {
    double age, frames;
} EarlyFade;

// The line from the block's first frame to the next block's, times a curve if there is one.
typedef struct {
    float first, next;
    bool bent;   // the envelope is in the curve, and the line is flat
    bool curved; // that, or a fade is
} Amplitude;

Amplitude amplitude_find(const Note *note, EarlyFade stop, double age);
// Only for a block that is curved.
void amplitude_draw(Row *curve, Amplitude amplitude, const Kernels *kernels, const Note *note,
                    EarlyFade stop, double age);

// A rough measure of how much there is still to hear of a note, for choosing one to give up.
double amplitude_remaining(const Note *note, double age);
