// Searches for a witness in a subprocess, so that the search cannot harm the player.
#pragma once
#include "dsl/source.h"
#include "system/subprocess.h"

#define WALK_SUBPROCESS "walk"

// Appends what write_witness_steps does, or when it returns false the reason why there is none.
bool walk_ask(Text *out, const Source *source, const char *net, const char *question,
              const atomic_bool *cancel);
// The subprocess's side.
json_t *walk_answer(json_t *question);
