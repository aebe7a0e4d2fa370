// The threads around a stage: the terminal, the socket, the file watcher, OSC and MIDI.
#pragma once
#include "app/live/stage.h"
#include "io/midi/port.h"

#include <pthread.h>

typedef struct {
    LiveStage *stage;
    const Source *watched; // NULL if there is no file to follow
    int socket, osc;
    Text socket_path;
    MidiPort *midi;
    VEC(pthread_t) threads;
} Crew;

// Opens what the arguments ask for. Complains when it returns false; either way it must be closed.
bool crew_open(Crew *crew, const Arguments *arguments);
// `watched` must last until crew_stop.
void crew_start(Crew *crew, LiveStage *stage, const Source *watched);
// Waits for the threads, which return once the stage is closing.
void crew_stop(Crew *crew);
void crew_close(Crew *crew);
