// Loads a piece from the text of a .petri file: parses it (syntax/), works out its expressions
// (lower/) and runs its statements to build the nets and voices (assemble/).
#pragma once
#include "dsl/used_files.h"
#include "engine/base/diagnostics.h"
#include "engine/piece/piece.h"

typedef struct {
    const char *const *definitions; // each "NAME=EXPR", overriding a `let`
    size_t definition_count;
    bool allow_bare_expression; // the text may be one pattern instead of a piece
    const int64_t *seed;        // if not NULL, it replaces that of every net
    const UsedFiles *used;      // gathered for this very text; if NULL, `use` is an error
} LoadOptions;

// NULL if there were errors. The piece keeps its own copy of the text; the caller frees the piece.
Piece *load_piece(const char *text, size_t length, LoadOptions options, Diagnostics *diagnostics);
