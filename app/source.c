#include "app/source.h"

#include "app/terminal.h"
#include "audio/banks/folder.h"
#include "dsl/load.h"
#include "dsl/models/model.h"

#include <errno.h>

// Several times the largest models that checkers exchange, and it keeps offsets within 32 bits.
enum { SOURCE_BYTES_MAX = 128 << 20 };

bool read_whole_file(const char *path, Text *contents) {
    enum { CHUNK = 1 << 16 };
    bool standard = strcmp(path, "-") == 0;
    FILE *file = standard ? stdin : fopen(path, "rb");
    contents->count = 0;
    while (file && !feof(file) && !ferror(file) && contents->count <= SOURCE_BYTES_MAX) {
        VEC_RESERVE(*contents, contents->count + CHUNK + 1);
        contents->count += fread(contents->items + contents->count, 1, CHUNK, file);
        contents->items[contents->count] = '\0';
    }
    bool readable = file && !ferror(file);
    if (!readable)
        complain("cannot read %s: %s", path, strerror(errno));
    else if (contents->count > SOURCE_BYTES_MAX)
        complain("%s is larger than %d MB, which is the limit", path, SOURCE_BYTES_MAX >> 20);
    if (file && !standard)
        fclose(file);
    return readable && contents->count <= SOURCE_BYTES_MAX;
}

static bool find_text(Source *source, const Arguments *arguments) {
    const char *inline_text = argument(arguments, "-e"), *command = arguments->command->name;
    if (arguments->operands.count + (inline_text != NULL) != 1) {
        complain(arguments->operands.count == 0
                     ? "`%s` needs a FILE, `-` for standard input, or -e TEXT"
                     : "`%s` takes one piece: a FILE, `-` or -e TEXT",
                 command);
        return false;
    }
    if (inline_text) {
        source->name = "<-e>";
        text_add(&source->text, inline_text);
        return true;
    }
    const char *path = arguments->operands.items[0];
    source->path = strcmp(path, "-") == 0 ? NULL : path;
    source->name = source->path ? path : "<stdin>";
    return read_whole_file(path, &source->text);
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

static Piece *load(const Source *source, Diagnostics *diagnostics) {
    const char *text = text_string(&source->text);
    const Strings *definitions = &source->definitions;
    if (!is_model_text(source->path, text, source->text.count))
        return load_piece(text, source->text.count,
                          (LoadOptions){(const char *const *)definitions->items, definitions->count,
                                        !source->path},
                          diagnostics);
    if (definitions->count == 0)
        return load_model(text, source->text.count, diagnostics);
    diagnose(diagnostics, SEVERITY_ERROR, NOWHERE,
             "-D overrides a `let`, and only a .petri piece has those");
    return NULL;
}

bool source_load(Source *source, const Arguments *arguments, const char *const *definitions,
                 size_t definition_count) {
    Rat cps = RAT_INVALID;
    if (!argument_positive(arguments, "--cps", &cps))
        return false;
    VEC_EACH (given, arguments->options)
        if (strcmp(given->option->name, "-D") == 0)
            strings_add(&source->definitions, given->value);
    for (size_t i = 0; i < definition_count; i++)
        strings_add(&source->definitions, definitions[i]);
    Diagnostics diagnostics = {0};
    source->piece = load(source, &diagnostics);
    VEC_EACH (diagnostic, diagnostics.list)
        source_report(source, diagnostic->severity, diagnostic->at, diagnostic->message);
    if (diagnostics.error_count > DIAGNOSTICS_MAX)
        say(stderr, "%s: and %zu more errors\n", source->name,
            diagnostics.error_count - DIAGNOSTICS_MAX);
    diagnostics_free(&diagnostics);
    if (!source->piece)
        return false;
    if (source->piece->nets.count + source->piece->voices.count == 0)
        source_report(source, SEVERITY_WARNING, NOWHERE, "there is no net and no voice in this");
    if (rat_valid(cps))
        source->piece->cps = cps;
    VEC_EACH (given, arguments->options)
        if (strcmp(given->option->name, "--samples") == 0)
            add_sample_folder(source, given->value, NULL);
    source_find_samples(source);
    return true;
}

bool source_open(Source *source, const Arguments *arguments) {
    *source = (Source){0};
    if (find_text(source, arguments) && source_load(source, arguments, NULL, 0))
        return true;
    source_close(source);
    return false;
}

void source_close(Source *source) {
    strings_free(&source->definitions);
    strings_free(&source->sample_folders);
    VEC_FREE(source->text);
    piece_free(source->piece);
    source->piece = NULL;
}
