// A witness with the marking after each step, for the page to step through. The search is an
// subprocess.
#pragma once
#include "dsl/source.h"
#include "system/subprocess.h"

#define WALK_SUBPROCESS "walk"

// Appends the `Walk` of page/protocol.js, or when it returns false the reason why there is none.
// `question` is "played" or "orders" for a way in which the net gets stuck, or the text of one of
// its checks.
bool walk_ask(Text *out, const Source *source, const char *net, const char *question,
              const atomic_bool *cancel);
json_t *walk_answer(json_t *question);
