// Pokes that come from controllers: OSC on loopback, and MIDI.
#pragma once
#include "io/midi/port.h"
#include "library/player.h"

// A UDP socket on 127.0.0.1; liblo's own server would listen on every interface. Complains and
// returns -1 if it cannot.
int osc_listen(int port);

// These return once the player is closing.
void serve_osc(Player *player, int descriptor);
void serve_midi(Player *player, MidiPort *port);

// Acts on one packet.
void osc_dispatch(Player *player, uint8_t *packet, size_t size);
