// The labels on a net's transitions and arcs (guards, weights, colours), written much as in a
// piece.
#pragma once
#include "engine/piece/piece.h"

// Each appends to `out`, and appends nothing where there is nothing to say.

// As in `bd` or `"bd ~ sd"`.
void write_emit(Text *out, const Piece *piece, const Transition *transition);
// As in `@1/4 pri=2 => rev`.
void write_settings(Text *out, const Piece *piece, const Transition *transition);
// As in `if x < 72`.
void write_guard(Text *out, const Piece *piece, const Transition *transition);
// As in `2` or `x + 2`.
void write_arc_inscription(Text *out, const Piece *piece, const Transition *transition,
                           const Arc *arc);
