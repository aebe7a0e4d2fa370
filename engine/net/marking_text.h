// A marking in words.
#pragma once
#include "engine/net/marking.h"

// Appends a colour, which in a search may be one that came from outside the net.
void write_colour(Text *out, Value colour);
// Appends one place's tokens, as in `kick`, `4*free` or `notes(60, 2*64)`.
void write_place_tokens(Text *out, const Marking *marking, uint32_t place);
// Appends the marked places joined by " + ", cut short after `places_max` of them.
void write_marking(Text *out, const Marking *marking, size_t places_max);
