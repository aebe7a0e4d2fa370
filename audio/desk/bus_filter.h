// The stereo state-variable filter that the desk's filters and equaliser are made of. Its pitch and
// damping are moved frame by frame, and not its coefficients, so no jump can make it unstable.
#pragma once
#include "audio/desk/bus_effect.h"
#include "audio/effects/lanes.h"

typedef struct {
    float pitch, damping; // tan(π·hertz/rate), and 1/Q
    float dry, band, low; // how much of each goes into the output
} BusFilterShape;

typedef struct {
    Lanes band, low; // the first two are the sides
} BusFilter;

float bus_filter_pitch(double hertz, double rate);
// 12 dB an octave, and then blended with the dry sound: all of it where `wet` is 0.
BusFilterShape bus_low_pass(double hertz, double q, double wet, double rate);
BusFilterShape bus_high_pass(double hertz, double q, double wet, double rate);

// `shape` gives the effect's filter number `index` for a set of its controls.
void bus_filter_run(BusFilter *filters, size_t index, const EffectBlock *block, Row sides[2],
                    BusFilterShape (*shape)(size_t index, const float *controls, double rate));
