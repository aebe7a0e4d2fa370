// Small random nets as text, with every arc kind, timing and policy, for differential tests.
#pragma once
#include "engine/piece/piece.h"

typedef struct {
    bool coloured, fed;
} RandomPieceOptions;

// Its first net is the random one. Appends the text to `text`, for a failing test to print.
Piece *random_piece(uint64_t seed, RandomPieceOptions options, Text *text);

// Loads a piece, failing the test on any error.
Piece *piece_from(const char *text);
