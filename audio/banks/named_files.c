#include "audio/banks/named_files.h"

#include "audio/banks/loose_name.h"

static void keep_text(void *texts, const char *text) {
    VEC_PUSH(*(Names *)texts, text);
}

static void add_bank(Catalogue *catalogue, const char *name, Names *files) {
    BankSource source = catalogue_find(catalogue, name);
    VEC_APPEND(*files, source.files.items, source.files.count);
    VEC_FREE(source.files);
}

// Whether the set had every word of the name, which it gains if `adds`.
static bool has_words(KeySet *words, const char *name, bool adds) {
    Text loose = {0};
    loose_name(&loose, name, strlen(name));
    bool has_all = true;
    char *rest = NULL;
    for (char *word = loose.count > 0 ? strtok_r(loose.items, "_", &rest) : NULL; word;
         word = strtok_r(NULL, "_", &rest)) {
        has_all &= key_set_find(words, word, strlen(word)) != NO_INDEX;
        if (adds)
            key_set_add(words, word, strlen(word));
    }
    VEC_FREE(loose);
    return has_all;
}

// To try every pair would be slow, and a machine's name is made of words that the folders use.
static void add_machines(Catalogue *catalogue, const Names *texts, Names *files) {
    KeySet words = {0};
    VEC_EACH (folder, catalogue->folders) {
        Names names = {0};
        folder_bank_names(folder, &names);
        VEC_EACH (directory, folder->tree.directories)
            VEC_PUSH(names, directory->own_name);
        VEC_EACH (name, names)
            has_words(&words, *name, true);
        VEC_FREE(names);
    }
    Text joined = {0};
    VEC_EACH (machine, *texts) {
        if (!has_words(&words, *machine, false))
            continue;
        VEC_EACH (sound, *texts) {
            joined.count = 0;
            text_format(&joined, "%s_%s", *machine, *sound);
            add_bank(catalogue, joined.items, files);
        }
    }
    VEC_FREE(joined);
    key_set_free(&words);
}

Names files_named_by(Catalogue *catalogue, const Piece *piece) {
    Names texts = {0}, files = {0};
    VEC_EACH (font, catalogue->fonts)
        VEC_PUSH(files, font->path);
    if (catalogue->folders.count > 0)
        store_visit_texts(piece->store, keep_text, &texts);
    VEC_EACH (text, texts)
        add_bank(catalogue, *text, &files);
    if (piece->text && strstr(piece->text, "bank"))
        add_machines(catalogue, &texts, &files);
    VEC_FREE(texts);
    return files;
}
