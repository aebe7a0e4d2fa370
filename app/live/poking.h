// A performer's words to a poke: names looked up, colours read, refusals explained.
#pragma once
#include "analysis/handover/poke.h"
#include "app/live/act.h"

// These complain when they return false.
bool poke_as_asked(Handover *handover, const Act *act);
// Only looks up the names, for an act that is to happen later.
bool poke_is_meaningful(const Piece *piece, const Act *act);

// Says that there is no such thing, and what is near. Returns false.
bool complain_of_name(const char *what, const Nearest *nearest);
