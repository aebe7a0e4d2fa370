// A MIDI file's notes as the text of a piece, with a net and a voice for each of its parts.
#pragma once
#include "audio/midi/reader.h"

// Beyond this, a net only quotes its source.
enum { LEARN_ORDER_MAX = 8 };

// Appends nets that play the notes once, each from a queue of tokens.
void transcribe_notes(Text *out, const MidiSong *song);

// Appends nets that improvise for ever. Each is a Markov chain, which remembers `order` notes.
void transcribe_style(Text *out, const MidiSong *song, unsigned order);
