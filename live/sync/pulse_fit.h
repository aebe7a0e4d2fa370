// The steady beat behind pulses that arrive unevenly: a least-squares line through their times,
// over as many of the latest as still lie on one.
#pragma once
#include <stdbool.h>
#include <stddef.h>

// Four bars of MIDI clock.
enum { PULSES_FITTED_MAX = 384, PULSES_DOUBTED_MAX = 5 };

typedef struct {
    double time, period;             // of the latest pulse, and from one to the next
    double time_error, period_error; // standard errors
} PulseLine;

// All zeros is one that has had no pulse.
typedef struct {
    double times[PULSES_FITTED_MAX + PULSES_DOUBTED_MAX]; // oldest first
    size_t count;
    size_t doubted;      // the latest few were far from the line, and are not part of it yet
    double jitter_sum;   // of squares
    double jitter_count; // which is weighted towards the latest
    PulseLine line;
} PulseFit;

void pulse_fit_add(PulseFit *fit, double time);
// Whether there have been enough pulses for `line` to mean anything.
bool pulse_fit_is_ready(const PulseFit *fit);
