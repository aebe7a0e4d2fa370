// Reads the piece or model that a command was given, and reports faults in it with their place.
#pragma once
#include "app/command.h"
#include "engine/base/diagnostics.h"
#include "engine/base/string_list.h"
#include "engine/base/text.h"
#include "engine/piece/piece.h"

typedef struct {
    const char *name; // for messages: the path, "<stdin>" or "<-e>"
    const char *path; // NULL unless it is a file
    Text text;
    Piece *piece;
    Strings definitions;    // the "NAME=EXPR" that it was loaded with
    Strings sample_folders; // --samples, then `!samples` resolved against the file's folder
} Source;

// Reads FILE, `-` or `-e TEXT`, applies -D, --cps and --samples, and prints errors and warnings.
// On false there is nothing to close.
bool source_open(Source *source, const Arguments *arguments);
// The second half of that, for a source whose name, path and text are set. `definitions` follow
// any -D. It must be closed either way.
bool source_load(Source *source, const Arguments *arguments, const char *const *definitions,
                 size_t definition_count);
// Adds the piece's `!samples` to the sample folders, for a caller that loaded it by itself.
void source_find_samples(Source *source);
void source_close(Source *source);

// Prints "file:line:column: error: …" with the line and a caret.
void source_report(const Source *source, Severity severity, SourceSpan at, const char *message);
// Prints the diagnostics, and empties them.
void source_drain(const Source *source, Diagnostics *diagnostics);
// The same for a failure. Returns EXIT_BAD_INPUT.
ExitStatus source_report_failure(const Source *source, const Failure *failure);

// Reads a whole file, or standard input for "-", up to a limit on size. Complains if it cannot.
bool read_whole_file(const char *path, Text *contents);
