// Tidal reads mini-notation according to what it is used for. As a rhythm, "tfft" is four steps and
// "t(3,8)" is false between its pulses; as an amount, "e" is an eighth, not a note. A string is
// read here before its use is known, so the function that takes it asks for the reading that it
// needs.
#pragma once
#include "engine/pattern/node.h"

// These give the pattern itself where nothing in it is read otherwise.
Value read_as_truths(Maker *maker, Value pattern);
Value read_as_amounts(Maker *maker, Value pattern);
Value read_as_intervals(Maker *maker, Value pattern);

// A number such as `1.5` or `3%2`, a note length such as `q`, or both, as in `3e`; else invalid.
Rat amount_read(const char *word, size_t length);
