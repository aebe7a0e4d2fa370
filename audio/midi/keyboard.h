// Which keys are down. A pattern may start a note that is already sounding, but MIDI cannot: so the
// key is let go and struck again, and comes up when the last note on it ends. Every note-on that
// leaves here is thus followed by exactly one note-off.
#pragma once
#include "audio/midi/event.h"

typedef struct {
    void (*send)(void *context, const uint8_t *bytes, size_t length);
    void *context;
    struct {
        uint32_t notes;
        double struck_at;
    } keys[MIDI_CHANNELS][MIDI_KEYS];
    struct {
        int program_from_1; // 0 until one has been sent
        bool is_bent;
    } channels[MIDI_CHANNELS];
} Keyboard;

// Sends the event's controller, program, bend and aftertouch, then its note. Notes in unison at one
// `time` sound as one.
void keyboard_start(Keyboard *keyboard, const MidiEvent *event, double time);
void keyboard_end(Keyboard *keyboard, const MidiEvent *event);
// Ends every note and bend. keyboard_end must not follow for those.
void keyboard_release_all(Keyboard *keyboard);
