#include "audio/banks/storage.h"

#include "audio/banks/wavetable.h"
#include "engine/base/hash.h"
#include "system/platform.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

// A float file may go over full scale, but 36 dB over is damage.
static const float LEVEL_MAX = 64;
enum { CHUNK_FLOATS = 1 << 14 };

typedef struct {
    Sample sample;
    float floats[];
} Stored;

static size_t stored_size(size_t frames, size_t channels) {
    return sizeof(Stored) + (frames + 2 * SAMPLE_GUARD_FRAMES) * channels * sizeof(float);
}

// Once the frames are in place after the first guard.
static Sample *seal(Stored *stored, Sample sample) {
    size_t guard = SAMPLE_GUARD_FRAMES * sample.channels;
    size_t length = (size_t)sample.frame_count * sample.channels;
    float *frames = stored->floats + guard;
    for (size_t i = 0; i < guard; i++) {
        stored->floats[i] = sample.endless ? frames[length - guard + i] : 0;
        frames[length + i] = sample.endless || sample.loop_end == sample.frame_count
                                 ? frames[(size_t)sample.loop_begin * sample.channels + i]
                                 : 0;
    }
    sample.frames = frames;
    stored->sample = sample;
    return &stored->sample;
}

Sample *sample_from_wave(Wave wave, Sample sample) {
    Stored *stored = memory_resized(NULL, 1, stored_size(wave.count, wave.channels));
    memcpy(stored->floats + SAMPLE_GUARD_FRAMES * wave.channels, wave.frames,
           wave.count * wave.channels * sizeof(float));
    free(wave.frames);
    sample.frame_count = (uint32_t)wave.count;
    sample.channels = (uint32_t)wave.channels;
    sample.rate = wave.rate;
    sample.endless = wave.loops;
    return seal(stored, sample);
}

Sample *sample_from_kit(const KitSound *sound, size_t variant, size_t zone) {
    if (sound->family == KIT_OSCILLATOR)
        return wavetable_from_kit(sound);
    return sample_from_wave(kit_make(sound, variant, zone),
                            (Sample){.attack = sound->attack, .release = sound->release});
}

// A pipe with a sound's name would block for ever, so only plain files are opened.
bool file_is_worth_opening(const char *path, Failure *failure) {
    struct stat status;
    if (stat(path, &status) != 0)
        return failure_set(failure, NOWHERE, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return failure_set(failure, NOWHERE, "it is not a file");
    return status.st_size > 0 || failure_set(failure, NOWHERE, "it is empty");
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    struct timespec changed = file_changed_at(&status);
    return hash_mix(hash_mix((uint64_t)changed.tv_sec << 30 | (uint64_t)changed.tv_nsec,
                             (uint64_t)status.st_size),
                    status.st_ino);
}

uint64_t file_hash(const char *path, long last_bytes) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    if (last_bytes > 0 && fseek(file, -last_bytes, SEEK_END) != 0)
        rewind(file);
    char bytes[1 << 16];
    while (!feof(file) && !ferror(file))
        XXH3_64bits_update(&state, bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
    return XXH3_64bits_digest(&state);
}

static bool promises_sound(const SoundHeader *info, Failure *failure) {
    if (info->frames <= 0)
        return failure_set(failure, NOWHERE, "it is empty");
    return info->frames == LENGTH_UNKNOWN || info->frames <= SAMPLE_FRAMES_MAX ||
           failure_set(failure, NOWHERE, "it is over the limit of %d frames", SAMPLE_FRAMES_MAX);
}

bool sample_file_is_playable(const SoundDecoder *decoder, const char *path, Failure *failure) {
    SoundHeader info = {0};
    return file_is_worth_opening(path, failure) && decoder->inspect(path, &info, failure) &&
           promises_sound(&info, failure);
}

// A header may promise more than the file holds. Returns the frames that it does.
static size_t read_frames(const SoundDecoder *decoder, void *file, size_t file_channels, float *out,
                          size_t frames_max) {
    size_t channels = MIN_OF(file_channels, 2), total = 0;
    float *chunk = NEW(float, CHUNK_FLOATS);
    for (;;) {
        size_t wanted = MIN_OF(CHUNK_FLOATS / file_channels, frames_max - total);
        size_t got = decoder->read(file, chunk, wanted);
        if (got == 0)
            break;
        for (size_t frame = 0; frame < got; frame++) {
            for (size_t channel = 0; channel < channels; channel++) {
                float level = chunk[frame * file_channels + channel];
                *out++ = fabsf(level) <= LEVEL_MAX ? level : 0;
            }
        }
        total += got;
    }
    free(chunk);
    return total;
}

static Sample *read_sample(const SoundDecoder *decoder, void *file, const SoundHeader *info,
                           Failure *failure) {
    size_t channels = MIN_OF(info->channels, 2);
    size_t promised = (size_t)MIN_OF(info->frames, SAMPLE_FRAMES_MAX);
    Stored *stored = malloc(stored_size(promised, channels));
    if (!stored) {
        failure_set(failure, NOWHERE, "there is not enough memory for it");
        return NULL;
    }
    size_t count = read_frames(decoder, file, info->channels,
                               stored->floats + SAMPLE_GUARD_FRAMES * channels, promised);
    if (count == 0) {
        free(stored);
        failure_set(failure, NOWHERE, "none of its sound can be decoded");
        return NULL;
    }
    return seal(memory_resized(stored, 1, stored_size(count, channels)),
                (Sample){.frame_count = (uint32_t)count,
                         .channels = (uint32_t)channels,
                         .rate = info->rate});
}

Sample *sample_from_file(const SoundDecoder *decoder, const char *path, int root,
                         Failure *failure) {
    SoundHeader info = {0};
    void *file = file_is_worth_opening(path, failure) ? decoder->open(path, &info, failure) : NULL;
    if (!file)
        return NULL;
    Sample *sample =
        promises_sound(&info, failure) ? read_sample(decoder, file, &info, failure) : NULL;
    decoder->close(file);
    if (sample) {
        sample->path = path;
        sample->hash = file_hash(path, 0);
        sample->root = root;
        sample->rate *= exp2(-root / 12.0);
    }
    return sample;
}
