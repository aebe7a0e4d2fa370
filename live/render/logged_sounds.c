#include "live/render/logged_sounds.h"

#include "audio/sampler.h"
#include "dsl/messages.h"
#include "engine/piece/built_in_folder.h"

// The banks of one folder or font, with those that are always there. NULL if it cannot be read.
static Banks *banks_of(SoundFinder *finder, const char *folder) {
    for (size_t i = 0; i < finder->opened.count; i++)
        if (strcmp(finder->opened.items[i], folder) == 0)
            return finder->banks.items[i];
    strings_add(&finder->opened, folder);
    VEC_PUSH(finder->banks, banks_open(&folder, *folder != '\0', finder->decoder, &(Failure){0}));
    return VEC_LAST(finder->banks);
}

bool finder_can_open(SoundFinder *finder, const char *folder) {
    return banks_of(finder, folder);
}

static bool try_file(SoundFinder *finder, JournalEntry *entry, const char *path) {
    const Sample *sample;
    if (banks_load_file(banks_of(finder, BUILT_IN_FOLDER), path, entry->root, &sample) ==
            SOUND_READY &&
        sample->hash == entry->hash)
        entry->sample = sample;
    return entry->sample;
}

static void list_files(void *paths, const BankInfo *bank) {
    for (size_t i = 0; bank->files && i < bank->count; i++)
        strings_add(paths, bank->files[i]);
}

static bool try_folder(SoundFinder *finder, JournalEntry *entry, const char *folder) {
    Banks *banks = banks_of(finder, folder);
    const Sample *sample;
    if (!banks || banks_load(banks, entry->request, &sample) != SOUND_READY)
        return false;
    if (entry->origin == FROM_FONT)
        return (entry->banks = sample->font && sample->hash == entry->hash ? banks : NULL);
    if (!sample->path || try_file(finder, entry, sample->path))
        return entry->sample;
    Strings paths = {0};
    banks_list(banks, entry->request.name, list_files, &paths);
    for (size_t i = 0; i < paths.count && !try_file(finder, entry, paths.items[i]); i++)
        continue;
    strings_free(&paths);
    return entry->sample;
}

static bool find_again(SoundFinder *finder, JournalEntry *entry, const Strings *folders) {
    if (entry->origin == FROM_KIT)
        entry->banks = banks_of(finder, BUILT_IN_FOLDER);
    if (entry->origin != FROM_FILE && entry->origin != FROM_FONT)
        return true;
    if (entry->path &&
        (entry->origin == FROM_FILE ? try_file : try_folder)(finder, entry, entry->path))
        return true;
    VEC_EACH (folder, *folders)
        if (try_folder(finder, entry, *folder))
            return true;
    return try_folder(finder, entry, "");
}

bool finder_resolve(SoundFinder *finder, SoundJournal *journal, const Strings *folders,
                    Text *messages) {
    KeySet said = {0};
    VEC_EACH (entry, journal->entries) {
        const char *name = entry->request.name, *path = entry->path ? entry->path : "a file";
        if (find_again(finder, entry, folders) || !is_first_mention(&said, path))
            continue;
        if (finder->substitutes)
            message_warning(messages, "'%s' was %s, which has changed or gone", name, path);
        else
            message_error(messages, "'%s' was %s, which has changed or gone", name, path);
    }
    bool resolved = finder->substitutes || said.keys.count == 0;
    if (!resolved)
        text_add(messages,
                 "say where such files are now with --samples DIR, or add --substitute to "
                 "play whatever has their names\n");
    key_set_free(&said);
    return resolved;
}

void finder_free(SoundFinder *finder) {
    VEC_EACH (banks, finder->banks)
        banks_close(*banks);
    VEC_FREE(finder->banks);
    strings_free(&finder->opened);
}
