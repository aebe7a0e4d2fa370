// Pokes that come from controllers as OSC, on loopback.
#pragma once
#include "library/player.h"

// A UDP socket on 127.0.0.1; liblo's own server would listen on every interface. Complains and
// returns -1 if it cannot.
int osc_listen(int port);

// It returns once the player is closing.
void serve_osc(Player *player, int descriptor);

// Acts on one packet.
void osc_dispatch(Player *player, uint8_t *packet, size_t size);
