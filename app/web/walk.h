// A witness with the marking after each step, for the page to step through.
#pragma once
#include "analysis/effort.h"
#include "engine/base/text.h"
#include "engine/piece/piece.h"

// Appends the `Walk` of page/protocol.js. `question` is "played" or "orders" for a way in which the
// net gets stuck, or the text of one of its checks. False if the piece has no such net or check.
bool write_walk(Text *out, Piece *piece, const char *net, const char *question,
                const atomic_bool *cancel);
