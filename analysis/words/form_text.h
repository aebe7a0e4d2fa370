// The form of a performance, as in "intro verse chorus×2 coda".
#pragma once
#include "engine/base/string_list.h"
#include "engine/net/state.h"

// The names of the sections in order, or with none, of all that fired. The caller frees them.
Strings form_of(const Net *net, const Firings *firings);
// Appends them with each repeat counted, and cuts a long form short.
void write_form(Text *out, const Strings *form);
