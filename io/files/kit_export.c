#include "io/files/kit_export.h"

#include "dsl/messages.h"
#include "engine/base/arena.h"
#include "io/files/audio_file.h"
#include "samples/kit.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

// How long a sound that loops without end is made to last.
#define ENDLESS_SECONDS 4.0

// A file has no envelope beside it, so the sound's own attack and release are worked in.
static bool write_variant(const KitSound *sound, size_t variant, const char *path, Text *messages) {
    Wave wave = kit_make(sound, variant, KIT_MIDDLE_C_ZONE);
    size_t count = wave.loops ? (size_t)(ENDLESS_SECONDS * wave.rate) : wave.count;
    float *frames = NEW(float, 2 * count);
    for (size_t i = 0; i < count; i++) {
        double gain = sound->attack > 0 ? fmin((double)i / wave.rate / sound->attack, 1) : 1;
        if (wave.loops && sound->release > 0)
            gain *= fmin((double)(count - 1 - i) / wave.rate / sound->release, 1);
        const float *frame = wave.frames + i % wave.count * wave.channels;
        frames[2 * i] = (float)gain * frame[0];
        frames[2 * i + 1] = (float)gain * frame[wave.channels - 1];
    }
    AudioFile file = {0};
    SoundFormat format = {CONTAINER_WAV, DEPTH_24, llround(wave.rate), (int64_t)count};
    bool written = audio_file_open(&file, path, format, messages) &&
                   audio_file_write(&file, frames, count, messages) &&
                   audio_file_finish(&file, messages) && audio_file_commit(&file, messages);
    audio_file_abandon(&file);
    free(frames);
    free(wave.frames);
    return written;
}

static bool make_folder(const char *path, Text *messages) {
    return mkdir(path, 0777) == 0 || errno == EEXIST ||
           message_error(messages, "cannot make the folder '%s': %s", path, strerror(errno));
}

bool kit_export(const char *folder, Text *messages) {
    Arena arena = {0};
    bool fine = make_folder(folder, messages);
    for (size_t i = 0; fine && i < kit_count(); i++) {
        const char *bank = arena_format(&arena, "%s/%s", folder, kit_sound(i)->name);
        if (lstat(bank, &(struct stat){0}) == 0)
            fine = message_error(messages, "'%s' exists already; export the kit to a new folder",
                                 bank);
    }
    for (size_t i = 0; fine && i < kit_count(); i++) {
        const char *bank = arena_format(&arena, "%s/%s", folder, kit_sound(i)->name);
        fine = make_folder(bank, messages);
        for (size_t variant = 0; fine && variant < kit_sound(i)->variants; variant++)
            fine = write_variant(kit_sound(i), variant,
                                 arena_format(&arena, "%s/%02zu.wav", bank, variant), messages);
    }
    arena_free(&arena);
    return fine;
}
