#include "app/live/recorder.h"

#include "app/live/backstage.h"
#include "app/terminal.h"
#include "system/clock.h"
#include "system/thread.h"

#define PAUSE_SECONDS 0.02
enum { WRITTEN_AT_ONCE = 4096 };

bool recorder_open(Recorder *recorder, const char *path, Stream *stream, int64_t rate) {
    *recorder = (Recorder){.stream = stream, .log.file.descriptor = -1};
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    text_format(&recorder->log_path, "%.*s%s", stem, path, stream ? ".log" : dot);
    Failure failure = {0};
    SoundFormat format = {.depth = DEPTH_24, .rate = rate};
    Text messages = {0};
    bool opened = (!stream || (audio_format_for_path(path, &format, &messages) &&
                               audio_file_open(&recorder->audio, path, format, &messages))) &&
                  (output_open_rescuable(&recorder->log.file, recorder->log_path.items, &failure) ||
                   refuse("%s", failure.message));
    print_messages(&messages);
    return opened;
}

// After a failure it goes on emptying the tap, and the music goes on.
static void *record(void *context) {
    Recorder *recorder = context;
    float block[2 * WRITTEN_AT_ONCE];
    Text complaint = {0};
    for (bool last = false; !last; sleep_seconds(last ? 0 : PAUSE_SECONDS)) {
        last = recorder->stopping;
        for (size_t count;
             (count = stream_read_tap(recorder->stream, block, WRITTEN_AT_ONCE)) > 0;) {
            recorder->frames += (int64_t)count;
            if (recorder->failed || audio_file_write(&recorder->audio, block, count, &complaint))
                continue;
            recorder->failed = true;
            audio_file_abandon(&recorder->audio);
            stage_tell_error(recorder->stage, text_string(&complaint));
        }
    }
    // Here, because a terminal that has stopped reading could hold up whatever comes later.
    if (!recorder->failed) {
        recorder->failed = !audio_file_finish(&recorder->audio, &complaint) ||
                           !audio_file_commit(&recorder->audio, &complaint);
        stage_tell(recorder->stage, text_string(&complaint));
    }
    VEC_FREE(complaint);
    return NULL;
}

void recorder_start(Recorder *recorder, LiveStage *stage) {
    recorder->stage = stage;
    recorder->running = recorder->stream;
    if (recorder->running)
        recorder->thread = thread_start(record, recorder);
}

void recorder_stop(Recorder *recorder) {
    recorder->stopping = true;
    if (recorder->running)
        pthread_join(recorder->thread, NULL);
    recorder->running = false;
}

bool recorder_finish(Recorder *recorder, int64_t frames, int64_t fade_from, int64_t fade_frames) {
    int64_t missed = recorder->stream ? stream_status(recorder->stream).frames_not_tapped : 0;
    bool sound_kept = !recorder->failed;
    bool log_kept =
        set_log_finish(&recorder->log, recorder->stream ? recorder->frames + missed : frames,
                       fade_from, fade_frames);
    if (log_kept && (missed > 0 || !sound_kept))
        warn("the disk did not take all the sound; `petrichor render %s -o OUT.wav` makes it again",
             recorder->log_path.items);
    else if (log_kept)
        say(stderr, "recorded the set; its log is %s\n", recorder->log_path.items);
    return sound_kept && log_kept;
}

void recorder_free(Recorder *recorder) {
    audio_file_abandon(&recorder->audio);
    set_log_free(&recorder->log);
    VEC_FREE(recorder->log_path);
}
