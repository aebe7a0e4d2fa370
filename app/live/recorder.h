// `play --record`: the sound as it is played and the set's log, written on a thread of their own.
// Each function complains when it returns false.
#pragma once
#include "app/live/log_file.h"
#include "io/files/audio_file.h"
#include "library/player.h"

#include <pthread.h>

typedef struct {
    LogFile log;
    const char *asked_path;
    Text path, log_path; // of this take
    AudioFile audio;
    Stream *stream; // NULL if only the log is kept
    Player *player;
    pthread_t thread;
    atomic_bool stopping;
    bool failed; // the sound has
    int64_t rate, frames;
} Recorder;

// OUT.wav also writes OUT.log. With a NULL stream `path` is the log's own. It replaces nothing: if
// either is there already, the take is OUT-2, or the first number that is free.
bool recorder_open(Recorder *recorder, const char *path, Stream *stream, int64_t rate);
void recorder_start(Recorder *recorder, Player *player);
// Once the set is over, writes the last of it and keeps the files. The player is told how it went.
bool recorder_finish(Recorder *recorder);
// Does nothing to files that were kept.
void recorder_free(Recorder *recorder);
