// Random nets that give reductions something to do: small processes that share resources, send each
// other tokens and watch each other.
#pragma once
#include "engine/piece/piece.h"

// Of black tokens, with every arc kind and at most seven transitions a process. Appends its text.
Piece *random_processes(uint64_t seed, int count, Text *text);
// A few firings that mostly happen once and in any order, and meddle with the same two places.
Piece *random_tangle(uint64_t seed, Text *text);
// About the piece's first net and without `firing`; most are of the shapes that reductions serve.
const Formula *random_reducible_formula(uint64_t *seed, Piece *piece, Text *text);
