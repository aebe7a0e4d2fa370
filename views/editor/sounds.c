#include "views/editor/sounds.h"

#include "engine/base/text.h"
#include "samples/kit.h"

// A pattern can make up names without end.
enum { ASKED_MAX = 256 };

Sounds sounds_open(const Source *source) {
    Sounds sounds = {0};
    size_t named;
    folders_open(&sounds.folders, source ? (const char *const *)source->sample_folders.items : NULL,
                 source ? source->sample_folders.count : 0, &named, &sounds.failure);
    return sounds;
}

void sounds_close(Sounds *sounds) {
    folders_close(&sounds->folders);
    key_set_free(&sounds->asked);
}

void sounds_each(Sounds *sounds, void (*visit)(void *context, const char *name, const char *detail),
                 void *context) {
    VEC_EACH (folder, sounds->folders) {
        Names names = {0};
        folder_bank_names(folder, &names);
        VEC_EACH (name, names)
            visit(context, *name, folder->path);
        VEC_FREE(names);
    }
    for (size_t i = 0; i < kit_count(); i++)
        visit(context, kit_sound(i)->name, kit_sound(i)->description);
}

static void offer(void *nearest, const char *name, const char *detail) {
    (void)detail;
    nearest_offer(nearest, name);
}

bool sounds_explain_once(Sounds *sounds, const char *name, Text *message) {
    size_t asked = sounds->asked.keys.count;
    if (asked == ASKED_MAX || key_set_add(&sounds->asked, name, strlen(name)) < asked ||
        kit_find(name))
        return false;
    Names files = {0};
    VEC_EACH (folder, sounds->folders)
        folder_bank_files(folder, name, &files);
    bool found = files.count > 0;
    VEC_FREE(files);
    if (found)
        return false;
    Nearest nearest = {.wanted = name};
    sounds_each(sounds, offer, &nearest);
    text_format(message, "neither the kit nor the piece's sample folders have a sound '%s'", name);
    if (nearest.best)
        text_format(message, "; did you mean '%s'?", nearest.best);
    return true;
}
