// What each sound's name stands for: files in a sample folder, a sound of the kit, or presets of a
// SoundFont. It reads no sound, and belongs to one thread at a time.
#pragma once
#include "audio/banks/folder.h"
#include "audio/banks/soundfont.h"
#include "engine/base/string_list.h"
#include "samples/kit.h"

typedef struct {
    VEC(Folder) folders;
    size_t named_count; // any folder after these is an installed Dirt-Samples
    VEC(SoundFont) fonts;
    SoundFont system_font;
    const FontPlayer *player;
    Strings problems; // with fonts, for the owner to take away and report
    Names names;
    Arena arena;
} Catalogue;

// `paths` are folders, fonts (by their extension) and BUILT_IN_FOLDER, which leaves an installed
// Dirt-Samples out. With no `player`, fonts count as broken. False if a folder cannot be read; the
// catalogue then has the others, and must be closed all the same.
bool catalogue_open(Catalogue *catalogue, const char *const *paths, size_t count,
                    const FontPlayer *player, Failure *failure);
void catalogue_close(Catalogue *catalogue);
// Has it read again the folders that have changed.
void catalogue_refresh(Catalogue *catalogue);

// At most one of `kit`, `folder` and `font` is set. All that it points to lasts as long as the
// catalogue.
typedef struct {
    const KitSound *kit;
    const Folder *folder;
    Names files; // the caller frees this list
    SoundFont *font;
    const FontPreset *presets;
    size_t preset_count;
    bool needs_font; // it was not found, but a font that is broken or missing may have it
} BankSource;

// In the order that docs/samples.md gives.
BankSource catalogue_find(Catalogue *catalogue, const char *name);

static inline bool bank_is_found(const BankSource *source) {
    return source->kit || source->folder || source->font;
}

// Stands for the path of whichever font the `gm_` sounds will come from.
#define GENERAL_MIDI_PATH "General MIDI"

typedef void CatalogueVisitor(void *context, const char *name, const char *path);
// Visits every name that may be a bank, with the path of its folder or font, or NULL for the kit.
void catalogue_each(Catalogue *catalogue, CatalogueVisitor *visit, void *context);
// Another name that is spelt much like this one, or NULL.
const char *catalogue_nearest(Catalogue *catalogue, const char *name);
