// The colour in a formula's `has`, for a place with a colour set: written as the model would write
// it, as in ph(1), (1, "COL"), {seq = 1, data = ""} or [1, 2].
#pragma once
#include "dsl/formula/reader.h"

// Fails on what lies outside the set, since `has` would then be false without a word.
bool formula_read_member(FormulaReader *reader, const ColourSet *set, Value *colour);
