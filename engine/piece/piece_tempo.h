// The tempo of a piece whose `!bpm` or `!cps` is a pattern.
#pragma once
#include "engine/piece/performance.h"

static inline bool piece_has_tempo_pattern(const Piece *piece) {
    return value_is(piece->tempo, VALUE_PATTERN);
}

// In cycles a second, to a thousandth of a beat a minute, and kept from 4 to 24,000 of those. It is
// invalid where the pattern has no number above zero. This starts a query.
Rat performance_tempo_at(Performance *performance, Rat cycle, Failure *failure);
