// `play --record`: the sound as it is played, written on a thread of its own, and the set's log.
// Each function complains when it returns false.
#pragma once
#include "app/live/set_log.h"
#include "app/live/stage.h"
#include "audio/realtime/stream.h"
#include "io/files/audio_file.h"

#include <pthread.h>

typedef struct {
    SetLog log;
    Text log_path;
    AudioFile audio;
    Stream *stream; // NULL if only the log is kept
    LiveStage *stage;
    pthread_t thread;
    atomic_bool stopping;
    bool running, failed;
    int64_t frames;
} Recorder;

// OUT.wav also writes OUT.log. With a NULL stream `path` is the log's own.
bool recorder_open(Recorder *recorder, const char *path, Stream *stream, int64_t rate);
void recorder_start(Recorder *recorder, LiveStage *stage);
// Writes the last of the sound, and keeps its file.
void recorder_stop(Recorder *recorder);
// Keeps the log, once nothing else can add to it. Without a stream the set lasted `frames`.
bool recorder_finish(Recorder *recorder, int64_t frames, int64_t fade_from, int64_t fade_frames);
// Does nothing to files that were kept.
void recorder_free(Recorder *recorder);
