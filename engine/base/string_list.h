// A list that owns its strings. All zeros is an empty one.
#pragma once
#include "engine/base/memory.h"

typedef VEC(char *) Strings;

void strings_add(Strings *strings, const char *string);
Strings strings_copy(const Strings *strings);
void strings_free(Strings *strings);
