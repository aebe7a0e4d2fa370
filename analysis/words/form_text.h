// The form of a performance, as in "intro verse chorus×2 coda".
#pragma once
#include "engine/base/string_list.h"
#include "engine/net/state.h"

// The place whose section this firing plays, or NO_INDEX: under `timed`, the first that it holds
// for a cycle or more.
uint32_t firing_section(const Net *net, const Firing *firing);
// The names of the sections in order, or with none, of all that fired. The caller frees them.
Strings form_of(const Net *net, const Firings *firings);
// Appends them with each repeat counted, and cuts a long form short.
void write_form(Text *out, const Strings *form);
