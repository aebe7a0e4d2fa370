// Tidal's mini-notation: the text between double quotes, to a pattern.
#pragma once
#include "engine/value/store.h"

// `text` lies at `offset` in the piece, which is what the spans of steps and failures count from.
bool mini_parse(Store *store, const char *text, size_t length, uint32_t offset, Value *pattern,
                Failure *failure);
