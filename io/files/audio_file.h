// A sound file that appears whole or not at all. A function that returns false has added the reason
// to `messages`, and the file must then be abandoned.
#pragma once
#include "io/files/sound_file.h"
#include "system/output_file.h"

// All zeros is one that is not open.
typedef struct {
    char *path;
    OutputFile output;
    SoundFile *sound;
} AudioFile;

// Sets `format.container` from the path's extension.
bool audio_format_for_path(const char *path, SoundFormat *format, Text *messages);

bool audio_file_open(AudioFile *file, const char *path, SoundFormat format, Text *messages);
bool audio_file_write(AudioFile *file, const float *frames, size_t count, Text *messages);
// Finishing comes first, so that of several files none is replaced unless all could be written.
bool audio_file_finish(AudioFile *file, Text *messages);
bool audio_file_commit(AudioFile *file, Text *messages);
// Does nothing to a file that is committed or not open.
void audio_file_abandon(AudioFile *file);
