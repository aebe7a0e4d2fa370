// A piece or model together with the text that it came from, so that messages can point into it.
// Nothing here reads a file, but through a reader that the host gives.
#pragma once
#include "dsl/used_files.h"
#include "engine/base/diagnostics.h"
#include "engine/base/string_list.h"
#include "engine/base/text.h"
#include "engine/piece/piece.h"

// What -D, --cps, --seed and --samples ask for. All zeros asks for nothing.
typedef struct {
    Strings definitions;    // each "NAME=EXPR", overriding a `let`; a later one wins
    Strings sample_folders; // searched before the piece's own
    Rat cps;                // replaces the piece's tempo, if it is above zero
    bool reseeds;           // `seed` replaces that of every net
    int64_t seed;
} SourceOptions;

// The caller frees the copy.
SourceOptions source_options_copy(const SourceOptions *options);
void source_options_free(SourceOptions *options);

// It owns all but `name` and `path`, which must outlive it.
typedef struct {
    const char *name; // for messages: the path, "<stdin>" or "<-e>"
    const char *path; // NULL unless it is a file
    Text text;
    FileReader *read; // for the files that it uses; NULL if it may read none
    UsedFiles used;   // before it is compiled, those that need not be read
    Piece *piece;
    Strings definitions;    // the "NAME=EXPR" that it was compiled with
    Strings sample_folders; // the options', then `!samples` resolved against the file's folder
} Source;

// Makes the piece of a source whose name, path and text are set, and appends its errors and
// warnings to `messages`. `options` may be NULL. The source must be closed either way.
bool source_compile(Source *source, const SourceOptions *options, Text *messages);
// Adds the piece's `!samples` to the sample folders, for a caller that made the piece by itself.
void source_find_samples(Source *source);
void source_close(Source *source);
