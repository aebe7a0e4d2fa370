#include "io/files/audio_file.h"

#include "dsl/messages.h"

#include <assert.h>
#include <inttypes.h>

static bool cannot_write(const AudioFile *file, const Failure *failure, Text *messages) {
    return message_error(messages, "cannot write %s: %s", file->path, failure->message);
}

bool audio_format_for_path(const char *path, SoundFormat *format, Text *messages) {
    if (strcmp(path, "-") != 0 && container_for_path(path, &format->container))
        return true;
    return message_error(
        messages,
        "cannot tell what kind of file '%s' is: end its name with .wav, .flac, .ogg or .aiff",
        path);
}

bool audio_file_open(AudioFile *file, const char *path, SoundFormat format, Text *messages) {
    *file = (AudioFile){.path = strdup(path)};
    Failure failure = {0};
    if (!output_open(&file->output, file->path, &failure))
        return message_error(messages, "%s", failure.message);
    file->sound = sound_file_open(file->output.descriptor, format, &failure);
    return file->sound || cannot_write(file, &failure, messages);
}

bool audio_file_write(AudioFile *file, const float *frames, size_t count, Text *messages) {
    assert(file->sound);
    Failure failure = {0};
    return sound_file_write(file->sound, frames, count, &failure) ||
           cannot_write(file, &failure, messages);
}

bool audio_file_finish(AudioFile *file, Text *messages) {
    uint64_t clipped = sound_file_clipped(file->sound);
    if (clipped > 0)
        message_warning(messages,
                        "%s clips in %" PRIu64
                        " places; lower the gain, or write a WAV with --format float",
                        file->path, clipped);
    Failure failure = {0};
    bool closed = sound_file_close(file->sound, &failure);
    file->sound = NULL;
    if (!closed)
        return cannot_write(file, &failure, messages);
    return output_spares_inputs(file->path, &failure) || message_failure(messages, NULL, &failure);
}

bool audio_file_commit(AudioFile *file, Text *messages) {
    assert(file->path && !file->sound);
    Failure failure = {0};
    bool committed =
        output_commit(&file->output, &failure) || message_error(messages, "%s", failure.message);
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
