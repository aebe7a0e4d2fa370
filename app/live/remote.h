// Pokes that come from controllers: OSC on loopback, and MIDI.
#pragma once
#include "app/live/stage.h"
#include "io/midi/port.h"

// A UDP socket on 127.0.0.1; liblo's own server would listen on every interface. Complains and
// returns -1 if it cannot.
int osc_listen(int port);

// These return once the stage is closing.
void serve_osc(LiveStage *stage, int descriptor);
void serve_midi(LiveStage *stage, MidiPort *port);

// Acts on one packet.
void osc_dispatch(LiveStage *stage, uint8_t *packet, size_t size);
