// Nets from other tools: PNML (place/transition and symmetric nets), and CPN Tools models.
#pragma once
#include "engine/base/diagnostics.h"
#include "engine/piece/piece.h"

// Whether the file is for load_model: `path`, which may be NULL, ends in .pnml, .xml or .cpn in any
// letter case, or the text opens as XML does.
bool is_model_text(const char *path, const char *text, size_t length);
// How many bytes of byte-order mark and white space the text opens with.
size_t model_leading_blanks(const char *text, size_t length);

// NULL if there were errors, whose spans are byte offsets in `text`. The piece has `is_model` set,
// and keeps its own copy of the text; the caller frees it.
Piece *load_model(const char *text, size_t length, Diagnostics *diagnostics);
