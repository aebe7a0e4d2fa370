// What `!midi` lines do.
#pragma once
#include "dsl/assemble/draft.h"

void add_midi_route(Loader *loader, Draft *draft, const Statement *statement);
