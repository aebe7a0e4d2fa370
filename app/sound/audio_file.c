#include "app/sound/audio_file.h"

#include "app/terminal.h"

#include <inttypes.h>

static bool cannot_write(const AudioFile *file, const Failure *failure) {
    complain("cannot write %s: %s", file->path, failure->message);
    return false;
}

bool audio_format_for_path(const char *path, SoundFormat *format) {
    if (strcmp(path, "-") != 0 && container_for_path(path, &format->container))
        return true;
    complain("cannot tell what kind of file '%s' is: end its name with .wav, .flac, .ogg or .aiff",
             path);
    return false;
}

bool audio_file_open(AudioFile *file, const char *path, SoundFormat format) {
    *file = (AudioFile){.path = strdup(path)};
    Failure failure = {0};
    if (!output_open(&file->output, file->path, &failure))
        return refuse("%s", failure.message);
    file->sound = sound_file_open(file->output.descriptor, format, &failure);
    return file->sound || cannot_write(file, &failure);
}

bool audio_file_write(AudioFile *file, const float *frames, size_t count) {
    Failure failure = {0};
    return sound_file_write(file->sound, frames, count, &failure) || cannot_write(file, &failure);
}

bool audio_file_finish(AudioFile *file) {
    uint64_t clipped = sound_file_clipped(file->sound);
    if (clipped > 0)
        warn("%s clips in %" PRIu64 " places; lower the gain, or write a WAV with --format float",
             file->path, clipped);
    Failure failure = {0};
    bool closed = sound_file_close(file->sound, &failure);
    file->sound = NULL;
    return closed || cannot_write(file, &failure);
}

bool audio_file_commit(AudioFile *file) {
    Failure failure = {0};
    bool committed = output_commit(&file->output, &failure) || refuse("%s", failure.message);
    free(file->path);
    file->path = NULL;
    return committed;
}

void audio_file_abandon(AudioFile *file) {
    if (!file->path)
        return;
    if (file->sound)
        sound_file_close(file->sound, &(Failure){0});
    output_abandon(&file->output);
    free(file->path);
    *file = (AudioFile){0};
}
