// How sound files are read. The host supplies this, so that `audio` needs no file library.
#pragma once
#include "engine/base/failure.h"

#include <stddef.h>

#define LENGTH_UNKNOWN INT64_MAX

typedef struct {
    int64_t frames; // as the header promises, or LENGTH_UNKNOWN
    size_t channels;
    double rate;
} SoundHeader;

typedef struct {
    // Returns a handle for the other two, or NULL. The failure says why, without naming the file.
    void *(*open)(const char *path, SoundHeader *header, Failure *failure);
    // Reads up to `count` interleaved frames. Returns how many, which is 0 at the end.
    size_t (*read)(void *file, float *frames, size_t count);
    void (*close)(void *file);
} SoundDecoder;
