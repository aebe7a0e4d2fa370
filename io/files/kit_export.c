#include "io/files/kit_export.h"

#include "audio/mix/mixer.h"
#include "audio/sampler.h"
#include "dsl/messages.h"
#include "engine/piece/built_in_folder.h"
#include "io/files/audio_file.h"
#include "io/files/sound_decoder.h"
#include "samples/kit.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

// How long the key is held, for a sound that lasts as long as its note.
#define HELD_SECONDS 4.0
enum { RATE = 48000, BLOCK = 1024 };

// The sampler plays it, at the level that the default `amp` and `pan` bring back to the kit's own.
static bool write_variant(Sampler *sampler, Value name, size_t variant, const char *path,
                          Text *messages) {
    ControlSet controls = {0};
    controls_set(&controls, CONTROL_S, name);
    controls_put(&controls, CONTROL_N, (double)variant);
    controls_put(&controls, CONTROL_AMP, M_SQRT2);
    Cue cue;
    Onset onset = {.controls = &controls, .cps = 1 / HELD_SECONDS, .seconds = HELD_SECONDS};
    if (sampler_cue(sampler, &onset, true, &cue) != CUE_MADE)
        return message_error(messages, "cannot make '%s'", path);
    Mixer *mixer = mixer_new((MixerSettings){.rate = RATE,
                                             .kernels = kernels_available(0),
                                             .threads = 1,
                                             .cue_capacity = 1,
                                             .voice = EVERY_VOICE});
    mixer_add(mixer, &cue);
    AudioFile file = {0};
    SoundFormat format = {CONTAINER_WAV, DEPTH_FLOAT, RATE, .frames_expected = RATE};
    bool written = audio_file_open(&file, path, format, messages);
    for (int64_t done = 0; written && done < mixer_status(mixer).silent_from; done += BLOCK) {
        float frames[2 * BLOCK];
        mixer_pull(mixer, frames, BLOCK);
        int64_t left = mixer_status(mixer).silent_from - done;
        written = audio_file_write(&file, frames, (size_t)MAX_OF(MIN_OF(left, BLOCK), 0), messages);
    }
    written = written && audio_file_finish(&file, messages) && audio_file_commit(&file, messages);
    audio_file_abandon(&file);
    mixer_free(mixer);
    return written;
}

static bool make_folder(const char *path, Text *messages) {
    return mkdir(path, 0777) == 0 || errno == EEXIST ||
           message_error(messages, "cannot make the folder '%s': %s", path, strerror(errno));
}

bool kit_export(const char *folder, Text *messages) {
    Arena arena = {0};
    Diagnostics diagnostics = {0};
    Store *names = store_new(NULL);
    Sampler sampler = {.rate = RATE, .decoder = &sound_file_decoder, .diagnostics = &diagnostics};
    Strings only_the_kit = {.items = (char *[]){BUILT_IN_FOLDER}, .count = 1};
    bool fine = sampler_use_folders(&sampler, &only_the_kit, &(Failure){0}) &&
                make_folder(folder, messages);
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
            fine = write_variant(&sampler, store_string(names, kit_sound(i)->name), variant,
                                 arena_format(&arena, "%s/%02zu.wav", bank, variant), messages);
    }
    message_diagnostics(messages, NULL, &diagnostics);
    sampler_close(&sampler);
    store_free(names);
    arena_free(&arena);
    return fine;
}
