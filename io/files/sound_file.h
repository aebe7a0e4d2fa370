// Writes interleaved frames to a sound file through libsndfile. The same frames give the same
// bytes.
#pragma once
#include "engine/base/failure.h"

#include <stddef.h>

typedef enum { CONTAINER_WAV, CONTAINER_AIFF, CONTAINER_FLAC, CONTAINER_OGG } Container;
typedef enum { DEPTH_16, DEPTH_24, DEPTH_FLOAT } Depth;

// Room in a plain WAV for tails, whose length is not known when its header is written.
enum { TAIL_SECONDS_ALLOWED = 1200 };

typedef struct {
    Container container;
    Depth depth; // Ogg has none
    int64_t rate;
    int64_t frames_expected; // chooses RF64 or refuses an AIFF when it is long; 0 if not known
    size_t channels;         // 0 is 2
} SoundFormat;

// By extension, in any letter case; a path with none is WAV.
bool container_for_path(const char *path, Container *container);

static inline size_t format_channels(SoundFormat format) {
    return format.channels > 0 ? format.channels : 2;
}

typedef struct SoundFile SoundFile;

// The descriptor stays the caller's. A failure's message says why, but does not name the file.
SoundFile *sound_file_open(int descriptor, SoundFormat format, Failure *failure);
// At 16 bits it adds dither, except to silence.
bool sound_file_write(SoundFile *file, const float *frames, size_t count, Failure *failure);
// The most frames that its format can hold.
int64_t sound_file_capacity(const SoundFile *file);
// How many values were too large for the format, and were held at full scale.
uint64_t sound_file_clipped(const SoundFile *file);
// Frees it, whatever the result.
bool sound_file_close(SoundFile *file, Failure *failure);
