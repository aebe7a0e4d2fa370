// Repeats all that is played into the buses, for ever, at a fixed period. A short loop of long
// notes then costs one pass of those notes, and not one for every pass that is still ringing.
#pragma once
#include "audio/voices/buses.h"
#include "audio/voices/note_pool.h"

// Set the period, in frames, and zero the rest.
typedef struct {
    int64_t period;
    float (*sums[BUSES])[2]; // one period of each bus, allocated when it is first used
} BusRepeater;

// Adds to the block that starts at `frame` what the buses held one period earlier.
void bus_repeater_process(BusRepeater *repeater, Buses shares[SHARES], int64_t frame);
void bus_repeater_free(BusRepeater *repeater);
