// Live MIDI ports, through RtMidi. A port's name starts with its system, as in "alsa:…" or
// "jack:…".
#pragma once
#include "engine/base/failure.h"
#include "engine/base/text.h"

// An input hears either keys and knobs, or clock.
typedef enum { MIDI_INPUT, MIDI_CLOCK_INPUT, MIDI_OUTPUT } MidiDirection;
typedef struct MidiPort MidiPort;

enum {
    MIDI_SONG_POSITION = 0xF2,
    MIDI_CLOCK_PULSE = 0xF8,
    MIDI_CLOCK_START = 0xFA,
    MIDI_CLOCK_STOP = 0xFC,
    MIDI_PULSES_PER_CYCLE = 96,
};

// Appends the name of each port that can be opened, with a newline after it.
void midi_port_list(MidiDirection direction, Text *names);

// Connects to the first port whose name holds `wanted`, in any letter case. With "" or a system
// alone ("jack:"), it makes a port of its own for others to connect to. NULL on failure.
MidiPort *midi_port_open(MidiDirection direction, const char *wanted, Failure *failure);
void midi_port_close(MidiPort *port);

// Lets go of a JACK server that has gone, which must be done before any client opens another; or
// connects the ports that are not connected. Meanwhile what is sent to them is dropped.
void midi_ports_follow_jack(bool is_running);

void midi_port_send(MidiPort *port, const uint8_t *bytes, size_t length);

typedef enum {
    MIDI_KEY_DOWN,
    MIDI_KEY_UP,
    MIDI_KNOB,
    MIDI_PULSE,
    MIDI_START,
    MIDI_CONTINUE,
    MIDI_STOP,
    MIDI_POSITION,
} MidiGesture;

typedef struct {
    MidiGesture gesture;
    int channel; // from 0
    int number;  // of the key or the knob
    int value;   // velocity or position, 0 to 127; or a song position, in sixteenths
    double time; // when it arrived, in monotonic seconds
} MidiInput;

// Takes the oldest message that has arrived, without waiting.
bool midi_port_poll(MidiPort *port, MidiInput *input);
