#include "io/files/sound_decoder.h"

#include <sndfile.h>

static void *open_file(const char *path, SoundHeader *header, Failure *failure) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    if (!file)
        failure_set(failure, NOWHERE, "%s", sf_strerror(NULL));
    *header = (SoundHeader){info.frames, (size_t)info.channels, info.samplerate};
    return file;
}

static size_t read_frames(void *file, float *frames, size_t count) {
    sf_count_t got = sf_readf_float(file, frames, (sf_count_t)count);
    return got > 0 ? (size_t)got : 0;
}

static void close_file(void *file) {
    sf_close(file);
}

const SoundDecoder sound_file_decoder = {open_file, read_frames, close_file};
