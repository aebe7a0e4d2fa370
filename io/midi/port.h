// Live MIDI ports, through RtMidi. A port's name starts with its system, as in "alsa:…" or
// "jack:…".
#pragma once
#include "engine/base/failure.h"
#include "engine/base/text.h"

typedef enum { MIDI_INPUT, MIDI_OUTPUT } MidiDirection;
typedef struct RtMidiWrapper MidiPort;

// Appends the name of each port that can be opened, with a newline after it.
void midi_port_list(MidiDirection direction, Text *names);

// Connects to the first port whose name holds `wanted`, in any letter case. With "" or a system
// alone ("jack:"), it makes a port of its own for others to connect to. NULL on failure.
MidiPort *midi_port_open(MidiDirection direction, const char *wanted, Failure *failure);
void midi_port_close(MidiPort *port, MidiDirection direction);

void midi_port_send(MidiPort *port, const uint8_t *bytes, size_t length);

typedef enum { MIDI_KEY_DOWN, MIDI_KEY_UP, MIDI_KNOB } MidiGesture;

typedef struct {
    MidiGesture gesture;
    int channel; // from 0
    int number;  // of the key or the knob
    int value;   // velocity or position, 0 to 127
} MidiInput;

// Takes the oldest key or knob movement that has arrived, without waiting.
bool midi_port_poll(MidiPort *port, MidiInput *input);
