// Small random coloured nets with every arc kind. Most treat all their colours alike, and some have
// one inscription that does not. Each appends its text.
#pragma once
#include "engine/piece/piece.h"

// In our own notation.
Piece *random_coloured_piece(uint64_t *seed, Text *text);
// As CPN Tools would save it.
Piece *random_coloured_model(uint64_t *seed, Text *text);
// The same with priorities, time or both.
Piece *random_model_with_precedence(uint64_t *seed, Text *text);
