#include "dsl/source.h"

#include "dsl/load.h"
#include "dsl/messages.h"
#include "dsl/models/model.h"
#include "engine/piece/built_in_folder.h"

#include <assert.h>

SourceOptions source_options_copy(const SourceOptions *options) {
    SourceOptions copy = {.cps = options->cps, .reseeds = options->reseeds, .seed = options->seed};
    VEC_EACH (definition, options->definitions)
        strings_add(&copy.definitions, *definition);
    VEC_EACH (folder, options->sample_folders)
        strings_add(&copy.sample_folders, *folder);
    return copy;
}

void source_options_free(SourceOptions *options) {
    strings_free(&options->definitions);
    strings_free(&options->sample_folders);
}

static void add_sample_folder(Source *source, const char *folder, const char *beside) {
    const char *slash = beside && folder[0] != '/' ? strrchr(beside, '/') : NULL,
               *home = getenv("HOME");
    Text path = {0};
    if (home && strncmp(folder, "~/", 2) == 0)
        text_format(&path, "%s%s", home, folder + 1);
    else if (strcmp(folder, BUILT_IN_FOLDER) == 0)
        text_add(&path, folder);
    else
        text_format(&path, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0, slash ? beside : "",
                    folder);
    VEC_PUSH(source->sample_folders, path.items);
}

void source_find_samples(Source *source) {
    VEC_EACH (folder, source->piece->sample_folders)
        add_sample_folder(source, *folder, source->path);
}

static const UsedFiles *gather(Source *source) {
    UsedFiles known = source->used;
    if (!known.failure.failed) {
        source->used = used_files_gather(&source->text, source->path, &known, source->read);
        used_files_free(&known);
    }
    return &source->used;
}

static Piece *load(Source *source, const SourceOptions *options, Diagnostics *diagnostics) {
    const char *text = text_string(&source->text);
    const Strings *definitions = &source->definitions;
    if (!is_model_text(source->path, text, source->text.count))
        return load_piece(text, source->text.count,
                          (LoadOptions){(const char *const *)definitions->items, definitions->count,
                                        !source->path, options->reseeds ? &options->seed : NULL,
                                        gather(source)},
                          diagnostics);
    if (definitions->count == 0)
        return load_model(text, source->text.count, diagnostics);
    diagnose(diagnostics, SEVERITY_ERROR, NOWHERE,
             "-D overrides a `let`, and only a .petri piece has those");
    return NULL;
}

bool source_compile(Source *source, const SourceOptions *options, Text *messages) {
    static const SourceOptions none;
    assert(source->name && !source->piece);
    options = options ? options : &none;
    VEC_EACH (definition, options->definitions)
        strings_add(&source->definitions, *definition);
    Diagnostics diagnostics = {0};
    source->piece = load(source, options, &diagnostics);
    VEC_EACH (diagnostic, diagnostics.list)
        message_at(messages, source, diagnostic->severity, diagnostic->at, diagnostic->message);
    if (diagnostics.error_count > DIAGNOSTICS_MAX)
        message_format(messages, "%s: and %zu more errors\n", source->name,
                       diagnostics.error_count - DIAGNOSTICS_MAX);
    diagnostics_free(&diagnostics);
    if (!source->piece)
        return false;
    if (source->piece->nets.count + source->piece->voices.count == 0)
        message_at(messages, source, SEVERITY_WARNING, NOWHERE,
                   "there is no net and no voice in this");
    if (options->cps.num > 0) {
        source->piece->cps = options->cps;
        source->piece->tempo = BLACK;
    }
    VEC_EACH (folder, options->sample_folders)
        add_sample_folder(source, *folder, NULL);
    source_find_samples(source);
    return true;
}

void source_close(Source *source) {
    strings_free(&source->definitions);
    strings_free(&source->sample_folders);
    VEC_FREE(source->text);
    used_files_free(&source->used);
    piece_free(source->piece);
    source->piece = NULL;
}
