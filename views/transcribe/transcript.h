// What both ways of writing a MIDI file as a piece share: names, sounds, pitches and times.
#pragma once
#include "audio/midi/event.h"
#include "audio/midi/reader.h"
#include "engine/base/key_set.h"

typedef struct {
    Text *out;
    const MidiSong *song;
    KeySet names; // that are taken
    Text net;     // the name of the one being written
} Transcript;

// Writes the tempo, and a `let` for each drum, as in `let kick = ('bd', 36)`.
Transcript transcript_begin(Text *out, const MidiSong *song);
// A part's `#petri` line, and at its end its `play` line.
void transcript_begin_net(Transcript *transcript, const MidiPart *part);
void transcript_end_net(Transcript *transcript, const MidiPart *part);
void transcript_free(Transcript *transcript);

static inline bool part_is_drums(const MidiPart *part) {
    return part->channel == MIDI_DRUM_CHANNEL;
}
// As `fs4`, or for drums as `kick`.
void write_key_name(Text *out, bool of_drums, int key);
