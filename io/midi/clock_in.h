// What MIDI clock, Start, Stop, Continue and song position say of the beat.
#pragma once
#include "io/midi/port.h"
#include "live/outputs/leader.h"
#include "live/sync/pulse_fit.h"

// All zeros is one that has heard nothing.
typedef struct {
    PulseFit fit;
    double last_arrival;
    int64_t next_pulse; // counted from the top of the song
    bool starting;      // the next pulse is the first of a run
    bool running, is_lost;
    uint64_t jumps;
    Rat jumped_to;
} MidiClockIn;

void midi_clock_in_hear(MidiClockIn *clock, MidiInput input);
BeatReading midi_clock_in_read(MidiClockIn *clock, double now, Text *messages);
// Runs without a Start, counting the pulses so that the song is at about that cycle at that time.
void midi_clock_in_join(MidiClockIn *clock, double cycle, double time);
