// A model's place/transition nets in our notation.
#pragma once
#include "dsl/models/embedded.h"

// Nets that were edited after leaving us get back their rules, and their transitions' settings,
// from the origin. Any other net gets a note for each transition, so that it can be heard.
void petri_write(Text *out, const Piece *piece, const Origin *origin);
