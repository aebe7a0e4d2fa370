// What a pattern's event means in MIDI, the same for a file and for a live port.
#pragma once
#include "engine/pattern/controls.h"

#include <math.h>

enum { MIDI_CHANNELS = 16, MIDI_KEYS = 128, MIDI_DRUM_CHANNEL = 9, MIDI_NONE = -1 };

enum {
    MIDI_NOTE_OFF = 0x80,
    MIDI_NOTE_ON = 0x90,
    MIDI_KEY_PRESSURE = 0xA0,
    MIDI_CONTROL_CHANGE = 0xB0,
    MIDI_PROGRAM_CHANGE = 0xC0,
    MIDI_CHANNEL_PRESSURE = 0xD0,
    MIDI_PITCH_BEND = 0xE0,
};

enum { MIDI_BEND_CENTRE = 8192 };
enum { SENDS_PROGRAM = 1, SENDS_BEND = 2, SENDS_CHANNEL_PRESSURE = 4, SENDS_KEY_PRESSURE = 8 };

typedef struct {
    int channel;
    int key, velocity;     // `key` is MIDI_NONE unless it is a note
    int controller, value; // `controller` is MIDI_NONE unless it moves one
    int program;           // the General MIDI instrument nearest to its sound, or MIDI_NONE
    double shift, length;  // seconds
    // A bit for each of the next four that it sends.
    unsigned sends;
    int program_change, bend, channel_pressure, key_pressure;
} MidiEvent;

// Whether the event is meant for a MIDI port and not for the sampler: its sound is `midi`, or it
// has a control that only MIDI knows, such as `midichan` or `ccn`.
bool midi_is_addressed(const ControlSet *controls);

// `seconds` is the event's length, and `channel` serves where it names none and is not a drum.
MidiEvent midi_event_from(const ControlSet *controls, double seconds, int channel);

// Takes that share off its gain, by way of its velocity.
static inline void midi_event_fade(MidiEvent *event, double faded) {
    if (event->velocity > 0)
        event->velocity = (int)fmax(1, round(event->velocity * sqrt(1 - faded)));
}
