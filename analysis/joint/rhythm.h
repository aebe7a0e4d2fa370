// Makes a pattern simpler without moving any onset. Dice, knobs, slow waves and readings of nets
// that only colour its events are taken out, so `s("hh*8").pan(rand)` repeats, and
// `s("bd").cutoff(song.level('heat'))` does not depend on the song.
#pragma once
#include "engine/pattern/pattern.h"

// A pattern in `store` with the same onsets, whose values mean nothing.
Value rhythm_alone(Store *store, Value pattern);

// Whether the values of a node's item can decide when the node's own events start.
bool rhythm_needs_values(const Object *node, size_t item);
