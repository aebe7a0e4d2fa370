// A witness as JSON, with the marking after each step, for the live view to step through.
#pragma once
#include "engine/base/text.h"
#include "engine/piece/piece.h"

// Searches, and appends the `Walk` of app/web/page/protocol.js. `question` is "played" or "orders"
// for a way in which the net gets stuck, or the text of one of its checks. False if the piece has
// no such net or check.
bool write_witness_steps(Text *out, Piece *piece, const char *net, const char *question);
