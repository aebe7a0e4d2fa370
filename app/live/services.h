// The threads that serve a player: its queue of commands, the background check, the terminal, the
// socket, the file watcher, OSC, MIDI and the clock that it follows.
#pragma once
#include "app/command.h"
#include "io/midi/port.h"
#include "library/player.h"

#include <pthread.h>

typedef struct {
    Player *player;
    const Source *watched; // NULL if there is no file to follow
    int socket, osc;
    Text socket_path;
    MidiPort *midi;
    VEC(pthread_t) threads;
} Services;

// Opens what the arguments ask for. Complains when it returns false; either way it must be closed.
bool services_open(Services *services, const Arguments *arguments);
// `watched` must last until services_stop.
void services_start(Services *services, Player *player, const Source *watched);
// Waits for the threads, which return once the player is closing.
void services_stop(Services *services);
void services_close(Services *services);
