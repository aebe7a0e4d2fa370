// How a name typed in a pattern is matched to a folder, file or preset that is spelt a little
// otherwise. Both results replace `out`.
#pragma once
#include "engine/base/text.h"

// The name as it can be typed: accents composed, and each run of spaces and punctuation one `_`.
void typed_name(Text *out, const char *name, size_t length);
// What two names share if they match: that, with no letter case. A name that is a number is written
// as a pattern would give it, so `2.0` and `02` are `2`.
void loose_name(Text *out, const char *name, size_t length);
