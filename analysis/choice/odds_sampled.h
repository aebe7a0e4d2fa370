// Odds estimated from the performances that seeds 0, 1, 2… give.
#pragma once
#include "analysis/choice/odds.h"

// Not `known` if it was cancelled, or a take failed. `steps` is its budget.
Odds odds_sample(const Piece *piece, uint32_t net, int64_t steps, const Effort *effort);
// For a net that plays the same under every seed. They are exact if it stops within the budget.
Odds odds_of_only_take(const Piece *piece, uint32_t net, int64_t steps);
