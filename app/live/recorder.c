#include "app/live/recorder.h"

#include "app/terminal.h"
#include "system/clock.h"
#include "system/thread.h"

#include <sys/stat.h>

#define PAUSE_SECONDS 0.02
enum { WRITTEN_AT_ONCE = 4096 };

// A device or a pipe loses nothing by being written to.
static bool would_replace(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 ? S_ISREG(found.st_mode) : lstat(path, &found) == 0;
}

// The first of NAME, NAME-2, NAME-3… under which there is neither a sound nor a log.
static void name_take(Recorder *recorder) {
    const char *path = recorder->asked_path;
    int stem = (int)(path_ending(path) - path);
    for (int take = 1; take == 1 || would_replace(recorder->path.items) ||
                       would_replace(recorder->log_path.items);
         take++) {
        char number[16] = "";
        if (take > 1)
            snprintf(number, sizeof number, "-%d", take);
        recorder->path.count = recorder->log_path.count = 0;
        text_format(&recorder->path, "%.*s%s%s", stem, path, number, path + stem);
        text_format(&recorder->log_path, "%.*s%s%s", stem, path, number,
                    recorder->stream ? ".log" : path + stem);
    }
}

bool recorder_open(Recorder *recorder, const char *path, Stream *stream, int64_t rate) {
    *recorder =
        (Recorder){.asked_path = path, .stream = stream, .log.file.descriptor = -1, .rate = rate};
    name_take(recorder);
    const char *take = recorder->path.items;
    Failure failure = {0};
    SoundFormat format = {
        .depth = DEPTH_24, .rate = rate, .channels = stream ? stream_channels(stream) : 0};
    Text messages = {0};
    bool opened = (!stream || (audio_format_for_path(take, &format, &messages) &&
                               audio_file_open(&recorder->audio, take, format, &messages))) &&
                  (output_open_rescuable(&recorder->log.file, recorder->log_path.items, &failure) ||
                   message_error(&messages, "%s", failure.message));
    if (opened && strcmp(take, path) != 0)
        message_format(&messages, "%s is taken, so this set is recorded as %s\n", path, take);
    print_messages(&messages);
    return opened;
}

static void redirect(OutputFile *file, const Text *path) {
    file->shown_path = path->items;
    if (!file->final_path)
        return;
    free(file->final_path);
    file->final_path = strdup(path->items);
}

// A file may have been given the take's name while the set was playing.
static void make_way(Recorder *recorder, Text *said) {
    if (!would_replace(recorder->path.items) && !would_replace(recorder->log_path.items))
        return;
    message_format(said, "%s has been taken meanwhile, ", recorder->path.items);
    name_take(recorder);
    message_format(said, "so this set is recorded as %s\n", recorder->path.items);
    redirect(&recorder->audio.output, &recorder->path);
    redirect(&recorder->log.file, &recorder->log_path);
}

// After a failure it goes on emptying the tap, and the music goes on.
static void write_sound(Recorder *recorder) {
    float block[CHANNELS_MAX * WRITTEN_AT_ONCE];
    Text complaint = {0};
    for (size_t count; (count = stream_read_tap(recorder->stream, block, WRITTEN_AT_ONCE)) > 0;) {
        recorder->frames += (int64_t)count;
        if (recorder->failed || audio_file_write(&recorder->audio, block, count, &complaint))
            continue;
        recorder->failed = true;
        audio_file_abandon(&recorder->audio);
        player_tell(recorder->player, text_string(&complaint), true);
    }
    VEC_FREE(complaint);
}

static int64_t frames_missed(const Recorder *recorder) {
    return recorder->stream ? stream_status(recorder->stream).frames_not_tapped : 0;
}

// Even with nothing new it notes, once a second, how far the set has come.
static void write_log(Recorder *recorder, bool last) {
    LogFile *log = &recorder->log;
    Text lines = {0};
    SetEnding ending;
    bool had_failed = log->complaint.count > 0,
         whole = player_read_log(recorder->player, true, &lines, &ending);
    if (last && recorder->stream)
        ending.frames = recorder->frames + frames_missed(recorder);
    if (lines.count > 0 || (whole && (last || ending.frames >= log->frames + recorder->rate)))
        log_file_add(log, &lines, ending, last);
    if (!whole)
        log_file_fail(log, "a name or text in the set is not UTF-8");
    if (!had_failed && !last && log->complaint.count > 0)
        player_tell(recorder->player, log->complaint.items, true);
    VEC_FREE(lines);
}

static void *record(void *context) {
    Recorder *recorder = context;
    for (bool last = false; !last; sleep_seconds(last ? 0 : PAUSE_SECONDS)) {
        last = recorder->stopping;
        if (recorder->stream)
            write_sound(recorder);
        write_log(recorder, last);
    }
    return NULL;
}

void recorder_start(Recorder *recorder, Player *player) {
    recorder->player = player;
    recorder->thread = thread_start(record, recorder);
}

bool recorder_finish(Recorder *recorder) {
    recorder->stopping = true;
    pthread_join(recorder->thread, NULL);
    Text said = {0};
    Failure failure = {0};
    make_way(recorder, &said);
    bool sound_kept =
        !recorder->stream || (!recorder->failed && audio_file_finish(&recorder->audio, &said) &&
                              audio_file_commit(&recorder->audio, &said));
    text_add(&said, text_string(&recorder->log.complaint));
    bool log_kept =
        recorder->log.complaint.count == 0 && (output_commit(&recorder->log.file, &failure) ||
                                               message_error(&said, "%s", failure.message));
    if (log_kept && (frames_missed(recorder) > 0 || !sound_kept))
        message_warning(
            &said,
            "the disk did not take all the sound; `petrichor render %s -o OUT.wav` makes it again",
            recorder->log_path.items);
    else if (log_kept)
        message_format(&said, "recorded the set; its log is %s\n", recorder->log_path.items);
    player_tell(recorder->player, text_string(&said), false);
    VEC_FREE(said);
    return sound_kept && log_kept;
}

void recorder_free(Recorder *recorder) {
    audio_file_abandon(&recorder->audio);
    output_abandon(&recorder->log.file);
    VEC_FREE(recorder->log.complaint);
    VEC_FREE(recorder->path);
    VEC_FREE(recorder->log_path);
}
