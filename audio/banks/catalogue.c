#include "audio/banks/catalogue.h"

#include "audio/banks/general_midi.h"
#include "audio/banks/loose_name.h"
#include "engine/piece/built_in_folder.h"

bool catalogue_open(Catalogue *catalogue, const char *const *paths, size_t count,
                    const FontPlayer *player, Failure *failure) {
    *catalogue = (Catalogue){.player = player};
    Folder folder;
    bool wants_installed = true, all_read = true;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(paths[i], BUILT_IN_FOLDER) == 0)
            wants_installed = false;
        else if (is_soundfont_file(paths[i]) && directory_changed_at(paths[i]) == 0)
            VEC_PUSH(catalogue->fonts,
                     (SoundFont){.path = arena_format(&catalogue->arena, "%s", paths[i])});
        else if (folder_open(&folder, paths[i], failure))
            VEC_PUSH(catalogue->folders, folder);
        else
            all_read = false;
    }
    catalogue->named_count = catalogue->folders.count;
    if (wants_installed && folder_open_installed(&folder)) {
        folder.is_dirt = true;
        VEC_PUSH(catalogue->folders, folder);
    }
    return all_read;
}

void catalogue_close(Catalogue *catalogue) {
    VEC_EACH (folder, catalogue->folders)
        folder_close(folder);
    VEC_EACH (font, catalogue->fonts)
        soundfont_close(font);
    soundfont_close(&catalogue->system_font);
    VEC_FREE(catalogue->folders);
    VEC_FREE(catalogue->fonts);
    VEC_FREE(catalogue->names);
    strings_free(&catalogue->problems);
    arena_free(&catalogue->arena);
}

void catalogue_refresh(Catalogue *catalogue) {
    VEC_EACH (folder, catalogue->folders)
        folder_refresh(folder);
}

static bool open_font(Catalogue *catalogue, SoundFont *font) {
    Failure failure = {0};
    if (catalogue->player && !soundfont_open(font, catalogue->player, &failure))
        strings_add(&catalogue->problems,
                    arena_format(&catalogue->arena, "skipped the SoundFont '%s': %s", font->path,
                                 failure.message));
    return font->handle != NULL;
}

// `wanted` is a loose name. It is the font's own, or else, with `by_preset`, one of its presets',
// with or without the font's before it.
static BankSource find_in_font(Catalogue *catalogue, SoundFont *font, const char *wanted,
                               bool by_preset) {
    Text loose = {0};
    loose_name(&loose, path_name(font->path), stem_length(path_name(font->path)));
    bool is_whole = strcmp(wanted, loose.items) == 0;
    bool has_prefix = strncmp(wanted, loose.items, loose.count) == 0 && wanted[loose.count] == '_';
    const char *rest = has_prefix ? wanted + loose.count + 1 : wanted;
    BankSource found = {.needs_font = (is_whole || by_preset) && !open_font(catalogue, font)};
    if (is_whole && font->presets.count > 0)
        found = (BankSource){
            .font = font, .presets = font->presets.items, .preset_count = font->presets.count};
    for (size_t i = 0; by_preset && i < font->presets.count && !found.font; i++) {
        const FontPreset *preset = &font->presets.items[i];
        loose_name(&loose, preset->name, strlen(preset->name));
        if (strcmp(wanted, loose.items) == 0 || strcmp(rest, loose.items) == 0)
            found = (BankSource){.font = font, .presets = preset, .preset_count = 1};
    }
    VEC_FREE(loose);
    return found;
}

static BankSource find_in_fonts(Catalogue *catalogue, const char *name, bool by_preset) {
    BankSource found = {0};
    Text wanted = {0};
    for (size_t i = 0; i < catalogue->fonts.count && !found.font; i++) {
        loose_name(&wanted, name, strlen(name));
        bool needs_font = found.needs_font;
        found = find_in_font(catalogue, &catalogue->fonts.items[i], wanted.items, by_preset);
        found.needs_font |= needs_font && !found.font;
    }
    VEC_FREE(wanted);
    return found;
}

static BankSource program_of(SoundFont *font, int program) {
    VEC_EACH (preset, font->presets)
        if (preset->bank == 0 && preset->program == program)
            return (BankSource){.font = font, .presets = preset, .preset_count = 1};
    return (BankSource){.needs_font = true};
}

// A font of the piece's own is taken for a General MIDI one if it has every program.
static BankSource find_general_midi(Catalogue *catalogue, int program) {
    VEC_EACH (font, catalogue->fonts)
        if (open_font(catalogue, font) && font->presets.count >= GM_PROGRAMS &&
            font->presets.items[GM_PROGRAMS - 1].bank == 0)
            return program_of(font, program);
    SoundFont *system = &catalogue->system_font;
    const char *path = system->tried ? NULL : gm_font_path();
    if (path) {
        system->path = arena_format(&catalogue->arena, "%s", path);
        open_font(catalogue, system);
    } else if (!system->tried) {
        system->tried = true;
        strings_add(&catalogue->problems,
                    "the gm_ sounds need a General MIDI SoundFont, and there is none: install "
                    "fluid-soundfont-gm, or name one with !soundfont 'FILE'");
    }
    return program_of(system, program);
}

static BankSource find_in_folders(Catalogue *catalogue, size_t count, const char *name,
                                  void (*add_files)(Folder *, const char *, Names *)) {
    BankSource found = {0};
    for (size_t i = 0; i < count && !found.folder; i++) {
        add_files(&catalogue->folders.items[i], name, &found.files);
        if (found.files.count > 0)
            found.folder = &catalogue->folders.items[i];
    }
    return found;
}

BankSource catalogue_find(Catalogue *catalogue, const char *name) {
    BankSource found = find_in_folders(catalogue, catalogue->named_count, name, folder_bank_files);
    if (!found.folder)
        found = find_in_fonts(catalogue, name, false);
    if (bank_is_found(&found) || found.needs_font)
        return found;
    const KitSound *kit = kit_find(name);
    // What happens to be installed must not change a piece's notes: Dirt's `bass` is not in tune.
    if (catalogue->folders.count > catalogue->named_count && (!kit || kit->family == KIT_DRUM))
        found = find_in_folders(catalogue, catalogue->folders.count, name, folder_bank_files);
    if (found.folder || kit)
        return found.folder ? found : (BankSource){.kit = kit};
    if (gm_program(name) >= 0)
        return find_general_midi(catalogue, gm_program(name));
    found = find_in_folders(catalogue, catalogue->named_count, name, folder_loose_files);
    return found.folder ? found : find_in_fonts(catalogue, name, true);
}

static void visit_font(Catalogue *catalogue, SoundFont *font, CatalogueVisitor *visit,
                       void *context) {
    Text own = {0}, preset_name = {0};
    typed_name(&own, path_name(font->path), stem_length(path_name(font->path)));
    visit(context, arena_format(&catalogue->arena, "%s", own.items), font->path);
    open_font(catalogue, font);
    VEC_EACH (preset, font->presets) {
        typed_name(&preset_name, preset->name, strlen(preset->name));
        visit(context, arena_format(&catalogue->arena, "%s_%s", own.items, preset_name.items),
              font->path);
    }
    VEC_FREE(own);
    VEC_FREE(preset_name);
}

void catalogue_each(Catalogue *catalogue, CatalogueVisitor *visit, void *context) {
    VEC_EACH (folder, catalogue->folders) {
        Names names = {0};
        folder_bank_names(folder, &names);
        VEC_EACH (name, names)
            visit(context, *name, folder->path);
        VEC_FREE(names);
    }
    VEC_EACH (font, catalogue->fonts)
        visit_font(catalogue, font, visit, context);
    for (size_t i = 0; i < kit_count(); i++)
        visit(context, kit_sound(i)->name, NULL);
    for (int program = 0; program < GM_PROGRAMS; program++)
        visit(context, gm_name(program), GENERAL_MIDI_PATH);
}

static void keep_name(void *catalogue, const char *name, const char *path) {
    (void)path;
    VEC_PUSH(((Catalogue *)catalogue)->names, name);
}

const char *catalogue_nearest(Catalogue *catalogue, const char *name) {
    if (catalogue->names.count == 0)
        catalogue_each(catalogue, keep_name, catalogue);
    Nearest nearest = {.wanted = name};
    VEC_EACH (candidate, catalogue->names)
        if (strcmp(*candidate, name) != 0)
            nearest_offer(&nearest, *candidate);
    return nearest.best;
}
