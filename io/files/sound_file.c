#include "io/files/sound_file.h"

#include "engine/base/text.h"
#include "io/files/ogg_serial.h"
#include "io/files/quantise.h"

#include <errno.h>
#include <sndfile.h>
#include <strings.h>
#include <unistd.h>

enum {
    PIECE_VALUES = 16384,
    FLAC_CHANNELS_MAX = 8,
};
// WAV and AIFF hold their sizes in 32 bits.
#define PLAIN_BYTES_MAX (INT64_C(0xFFFFFFFF) - 4096)

struct SoundFile {
    SNDFILE *handle;
    SoundFormat format;
    int descriptor;
    int error; // libsndfile's encoders do not all pass a failed write on
    int64_t position, length;
    int64_t frames_written, frames_max;
    uint64_t clipped;
};

bool container_for_path(const char *path, Container *container) {
    static const struct {
        const char *extension;
        Container container;
    } known[] = {{"", CONTAINER_WAV},       {".wav", CONTAINER_WAV},   {".aif", CONTAINER_AIFF},
                 {".aiff", CONTAINER_AIFF}, {".flac", CONTAINER_FLAC}, {".ogg", CONTAINER_OGG}};
    const char *extension = path_ending(path);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        *container = known[i].container;
        if (strcasecmp(extension, known[i].extension) == 0)
            return true;
    }
    return false;
}

static sf_count_t io_length(void *context) {
    return ((SoundFile *)context)->length;
}

static sf_count_t io_tell(void *context) {
    return ((SoundFile *)context)->position;
}

static sf_count_t io_seek(sf_count_t offset, int whence, void *context) {
    SoundFile *file = context;
    int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->position : file->length;
    return file->position = origin + offset;
}

static sf_count_t io_write(const void *bytes, sf_count_t count, void *context) {
    SoundFile *file = context;
    for (sf_count_t done = 0; done < count && file->error == 0;) {
        ssize_t written = pwrite(file->descriptor, (const char *)bytes + done,
                                 (size_t)(count - done), file->position + done);
        if (written < 0 && errno != EINTR)
            file->error = errno;
        done += MAX_OF(written, 0);
    }
    file->position += count;
    file->length = MAX_OF(file->length, file->position);
    return count;
}

static bool check(const SoundFile *file, Failure *failure) {
    if (file->error == ESPIPE)
        return failure_set(failure, NOWHERE, "a sound file cannot go to a pipe or a terminal");
    return file->error == 0 || failure_set(failure, NOWHERE, "%s", strerror(file->error));
}

static int format_code(SoundFile *file) {
    static const int depths[] = {SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_FLOAT};
    static const int value_bytes[] = {2, 3, 4};
    SoundFormat format = file->format;
    int64_t plain_frames_max =
        PLAIN_BYTES_MAX / value_bytes[format.depth] / (int64_t)format_channels(format);
    file->frames_max = INT64_MAX;
    if (format.container == CONTAINER_OGG)
        return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
    if (format.container == CONTAINER_FLAC)
        return SF_FORMAT_FLAC | depths[format.depth];
    if (format.container == CONTAINER_WAV &&
        (format.frames_expected == 0 ||
         format.frames_expected + TAIL_SECONDS_ALLOWED * format.rate > plain_frames_max))
        return SF_FORMAT_RF64 | depths[format.depth];
    file->frames_max = plain_frames_max;
    return (format.container == CONTAINER_WAV ? SF_FORMAT_WAV : SF_FORMAT_AIFF) |
           depths[format.depth];
}

int64_t sound_file_capacity(const SoundFile *file) {
    return file->frames_max;
}

static bool fits(const SoundFile *file, int64_t frames, Failure *failure) {
    return frames <= file->frames_max ||
           failure_set(failure, NOWHERE, "it would pass this format's 4 GB; use .flac");
}

SoundFile *sound_file_open(int descriptor, SoundFormat format, Failure *failure) {
    if (format.container == CONTAINER_FLAC && format.channels > FLAC_CHANNELS_MAX) {
        failure_set(failure, NOWHERE, "FLAC holds %d channels at most; use .wav",
                    FLAC_CHANNELS_MAX);
        return NULL;
    }
    // Ogg would take some of them for a centre or a subwoofer, and filter those.
    if (format.container == CONTAINER_OGG && format.channels > 2) {
        failure_set(failure, NOWHERE, "Ogg is for stereo; use .wav or .flac for more channels");
        return NULL;
    }
    SoundFile *file = NEW(SoundFile, 1);
    *file = (SoundFile){.format = format, .descriptor = descriptor};
    SF_VIRTUAL_IO io = {io_length, io_seek, NULL, io_write, io_tell};
    SF_INFO info = {.samplerate = (int)format.rate,
                    .channels = (int)format_channels(format),
                    .format = format_code(file)};
    if (fits(file, format.frames_expected, failure))
        file->handle = sf_open_virtual(&io, SFM_WRITE, &info, file);
    if (!file->handle) {
        failure_set(failure, NOWHERE, "%s", sf_strerror(NULL));
        free(file);
        return NULL;
    }
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_RF64)
        sf_command(file->handle, SFC_RF64_AUTO_DOWNGRADE, NULL, SF_TRUE);
    else // That chunk holds the time of writing.
        sf_command(file->handle, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    double quality = 0.7;
    if (format.container == CONTAINER_OGG)
        sf_command(file->handle, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
    return file;
}

static sf_count_t write_piece(SoundFile *file, const float *frames, size_t count) {
    if (file->format.depth == DEPTH_FLOAT || file->format.container == CONTAINER_OGG)
        return sf_writef_float(file->handle, frames, (sf_count_t)count);
    int32_t whole[PIECE_VALUES];
    size_t channels = format_channels(file->format), values = channels * count;
    if (file->format.depth == DEPTH_16)
        file->clipped +=
            quantise_16(frames, whole, values, channels * (uint64_t)file->frames_written);
    else
        file->clipped += quantise_24(frames, whole, values);
    if (file->format.container != CONTAINER_WAV)
        return sf_writef_int(file->handle, whole, (sf_count_t)count);
    // The usual format, which libsndfile would pack a byte at a time and write in small pieces.
    sf_count_t size =
        (sf_count_t)(file->format.depth == DEPTH_16 ? pack_16 : pack_24)(whole, values);
    return sf_write_raw(file->handle, whole, size) == size ? (sf_count_t)count : 0;
}

bool sound_file_write(SoundFile *file, const float *frames, size_t count, Failure *failure) {
    if (!fits(file, file->frames_written + (int64_t)count, failure))
        return false;
    size_t channels = format_channels(file->format), most = PIECE_VALUES / channels;
    for (size_t done = 0; done < count; done += most) {
        size_t piece = MIN_OF(count - done, most);
        if (write_piece(file, frames + channels * done, piece) != (sf_count_t)piece)
            return failure_set(failure, NOWHERE, "%s", sf_strerror(file->handle));
        file->frames_written += (int64_t)piece;
    }
    return check(file, failure);
}

uint64_t sound_file_clipped(const SoundFile *file) {
    return file->clipped;
}

bool sound_file_close(SoundFile *file, Failure *failure) {
    int error = sf_close(file->handle);
    if (file->error == 0 && file->format.container == CONTAINER_OGG)
        file->error = ogg_fix_serial(file->descriptor);
    bool closed = check(file, failure) &&
                  (error == 0 || failure_set(failure, NOWHERE, "%s", sf_error_number(error)));
    free(file);
    return closed;
}
