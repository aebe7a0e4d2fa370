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

// A stretch of the envelope that is one straight line, with no fade on it. It saves working the
// same thing out for block after block. All zeros is an empty one.
typedef struct {
    double level, slope; // the first is where the line would be at age 0
    double last_age;     // of a block that lies wholly on it
    bool known;
} StraightStretch;

void amplitude_find(Amplitude *amplitude, StraightStretch *stretch, const Note *note,
                    EarlyFade stop, double age);

// Forget the stretch whenever the note's envelope, length or `stop` changes.
static inline void amplitude_at(Amplitude *amplitude, StraightStretch *stretch, const Note *note,
                                EarlyFade stop, double age) {
    if (!stretch->known || age > stretch->last_age) {
        amplitude_find(amplitude, stretch, note, stop, age);
        return;
    }
    double level = stretch->level + stretch->slope * age;
    *amplitude =
        (Amplitude){(float)level, (float)(level + stretch->slope * BLOCK_FRAMES), false, false};
}

// Only for a block that is curved.
void amplitude_draw(Row *curve, bool bent, const Kernels *kernels, const Note *note, EarlyFade stop,
                    double age);

// A rough measure of how much there is still to hear of a note, for choosing one to give up.
double amplitude_remaining(const Note *note, double age);
