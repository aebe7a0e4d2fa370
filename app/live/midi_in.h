// Keys and knobs, as pokes.
#pragma once
#include "io/midi/port.h"
#include "library/player.h"

typedef VEC(Strings) Requests;

// Appends the words of each command that the piece makes of the message. The caller frees them.
void midi_requests(const Piece *piece, MidiInput input, Requests *requests);

// Returns once the player is closing.
void serve_midi(Player *player, MidiPort *port);
