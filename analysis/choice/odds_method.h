// Works out a net's odds: by solving for them if that is affordable, else by sampling.
#pragma once
#include "analysis/choice/odds.h"

// The caller frees the result with odds_free.
Odds odds_of(const Piece *piece, uint32_t net, const Effort *effort);
// The same, but not `known` where they would have to be sampled.
Odds odds_if_solvable(const Piece *piece, uint32_t net, const Effort *effort);
