#include "views/editor/sounds.h"

#include "audio/voices/note.h"

#include <stdio.h>

// A pattern can make up names without end.
enum { ASKED_MAX = 256 };

Sounds sounds_open(const Source *source) {
    Sounds sounds = {0};
    catalogue_open(&sounds.catalogue,
                   source ? (const char *const *)source->sample_folders.items : NULL,
                   source ? source->sample_folders.count : 0, NULL, &sounds.failure);
    return sounds;
}

void sounds_close(Sounds *sounds) {
    catalogue_close(&sounds->catalogue);
    key_set_free(&sounds->asked);
}

typedef struct {
    void (*visit)(void *context, const char *name, const char *detail);
    void *context;
} SoundVisit;

static void add_detail(void *context, const char *name, const char *path) {
    const SoundVisit *visit = context;
    visit->visit(visit->context, name, path ? path : kit_find(name)->description);
}

void sounds_each(Sounds *sounds, void (*visit)(void *context, const char *name, const char *detail),
                 void *context) {
    catalogue_each(&sounds->catalogue, add_detail, &(SoundVisit){visit, context});
}

// A font is not opened here, so any name may be one of its presets.
static bool may_exist(Sounds *sounds, const char *name) {
    BankSource source = catalogue_find(&sounds->catalogue, name);
    VEC_FREE(source.files);
    return bank_is_found(&source) || source.needs_font;
}

bool sounds_explain_once(Sounds *sounds, const Event *event, Text *message) {
    ControlSet controls;
    controls_read(event->value, &controls);
    const char *name = note_sound(&controls).name,
               *bank = controls_text(&controls, CONTROL_BANK, NULL);
    if (!name || controls_go_elsewhere(&controls))
        return false;
    char whole[FAILURE_MESSAGE_MAX];
    snprintf(whole, sizeof whole, "%s%s%s", bank ? bank : "", bank ? "_" : "", name);
    size_t asked = sounds->asked.keys.count;
    if (asked == ASKED_MAX || key_set_add(&sounds->asked, whole, strlen(whole)) < asked ||
        may_exist(sounds, name) || (bank && may_exist(sounds, whole)))
        return false;
    const char *nearest = catalogue_nearest(&sounds->catalogue, name);
    text_format(message, "neither the kit nor the piece's sample folders have a sound '%s'", name);
    text_add(message, did_you_mean(nearest, '\'', "").text);
    return true;
}
