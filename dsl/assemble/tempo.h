// `!cps` and `!bpm`, which take a number or a pattern.
#pragma once
#include "dsl/lower/lower.h"

// A line that sees only the top level's names is left for tempo_finish, as it may speak of any net.
void tempo_set(Loader *loader, const Statement *statement);
void tempo_finish(Loader *loader);
// Gives a piece whose tempo is a pattern its `cps`. The piece must be whole, and free of errors.
void tempo_find_first(Loader *loader);
