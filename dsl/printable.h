// Makes a user's text safe to show: control characters in it are displayed, not obeyed.
#pragma once
#include "engine/base/text.h"

// Appends the bytes. Each control character other than newline and tab, and each byte that is not
// UTF-8, becomes one visible replacement character.
void write_printable(Text *out, const char *bytes, size_t length);
