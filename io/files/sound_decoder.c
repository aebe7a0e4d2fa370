#include "io/files/sound_decoder.h"

#include "io/files/fluidsynth.h"
#include "io/files/wav_repair.h"
#include "system/file.h"
#include "system/inputs.h"

#include <sndfile.h>

typedef struct {
    SNDFILE *file;
    Text mended; // its bytes, if they had to be
    sf_count_t position;
} Decoding;

static sf_count_t mended_length(void *decoding) {
    return (sf_count_t)((Decoding *)decoding)->mended.count;
}

static sf_count_t mended_tell(void *decoding) {
    return ((Decoding *)decoding)->position;
}

static sf_count_t mended_seek(sf_count_t offset, int whence, void *context) {
    Decoding *decoding = context;
    offset += whence == SEEK_SET   ? 0
              : whence == SEEK_CUR ? decoding->position
                                   : mended_length(context);
    return decoding->position = MAX_OF(MIN_OF(offset, mended_length(context)), 0);
}

static sf_count_t mended_read(void *bytes, sf_count_t count, void *context) {
    Decoding *decoding = context;
    count = MIN_OF(count, mended_length(context) - decoding->position);
    memcpy(bytes, decoding->mended.items + decoding->position, (size_t)count);
    decoding->position += count;
    return count;
}

static bool describe(const SNDFILE *file, const SF_INFO *info, SoundHeader *header,
                     Failure *failure) {
    *header = (SoundHeader){info->frames, (size_t)info->channels, info->samplerate};
    return file || failure_set(failure, NOWHERE, "%s", sf_strerror(NULL));
}

static bool inspect_file(const char *path, SoundHeader *header, Failure *failure) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    return describe(file, &info, header, failure) && sf_close(file) == 0;
}

static void close_file(void *context) {
    Decoding *decoding = context;
    if (decoding->file)
        sf_close(decoding->file);
    VEC_FREE(decoding->mended);
    free(decoding);
}

static void *open_file(const char *path, SoundHeader *header, Failure *failure) {
    static SF_VIRTUAL_IO in_memory = {mended_length, mended_seek, mended_read, NULL, mended_tell};
    SF_INFO info = {0};
    Decoding *decoding = NEW(Decoding, 1);
    inputs_add_path(path);
    decoding->file = sf_open(path, SFM_READ, &info);
    int container = decoding->file ? info.format & SF_FORMAT_TYPEMASK : 0;
    if ((container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX) &&
        file_read(path, &decoding->mended, &(Failure){0}) &&
        wav_drop_inner_headers(&decoding->mended)) {
        sf_close(decoding->file);
        info = (SF_INFO){0};
        decoding->file = sf_open_virtual(&in_memory, SFM_READ, &info, decoding);
    } else {
        VEC_FREE(decoding->mended);
    }
    if (describe(decoding->file, &info, header, failure))
        return decoding;
    close_file(decoding);
    return NULL;
}

static size_t read_frames(void *decoding, float *frames, size_t count) {
    sf_count_t got = sf_readf_float(((Decoding *)decoding)->file, frames, (sf_count_t)count);
    return got > 0 ? (size_t)got : 0;
}

const SoundDecoder sound_file_decoder = {inspect_file, open_file, read_frames, close_file,
                                         &fluidsynth_player};
