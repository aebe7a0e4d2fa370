// The envelopes and LFOs that move a filter, the pitch and the like, drawn a block at a time.
#pragma once
#include "audio/kernels/kernels.h"
#include "engine/pattern/controls.h"

typedef struct NoteOrder NoteOrder;
typedef struct NoteBlock NoteBlock;

// From 0 up to 1, down to `sustain`, and to 0 once the note is let go. Times are in frames.
typedef struct {
    float attack, decay, sustain, release;
    bool used;
    bool exponential; // its straight lines are in decibels, from −60
} ModEnvelope;

// Seconds, but for the sustain level.
typedef struct {
    double attack, decay, sustain, release;
} Adsr;

// `attack` is the first of four controls that are together in the table. The envelope is used if
// one of them or `amount` is set, and is `usual` if none of the four is.
ModEnvelope mod_envelope_read(const NoteOrder *order, ControlId amount, ControlId attack,
                              Adsr usual);
void mod_envelope_make_exponential(ModEnvelope *envelope);
// All ones if it is not used.
void mod_envelope_draw(ControlCurve *curve, const ModEnvelope *envelope, const NoteBlock *block);

// Moves an LFO on by a block, and returns its phase in turns at the block's start. That is 0 at the
// onset. `step` is in turns a frame.
float lfo_advance(double *phase, double step, const NoteBlock *block);
// size·sin(2π·(phase + shift)), as a curve or as a row.
void lfo_draw(ControlCurve *curve, double *phase, double hertz, float shift,
              const NoteBlock *block);
void lfo_draw_row(Row *row, double *phase, double hertz, float shift, const NoteBlock *block);

#define EACH_POINT(point) for (int point = 0; point < CURVE_POINTS + 3; point++)

// A ramp's value at a point of a curve.
static inline float ramp_point(Ramp ramp, int point) {
    return ramp.start + ramp.slope * (float)(point * STEP_FRAMES);
}
