// Colours that are written as music. `#c5` is a note, and stands for its MIDI number, 60. `#Am7` is
// a chord, and stands for the text 'Am7'. The case of the letter tells `#g7` from `#G7`.
#pragma once
#include "engine/value/store.h"

// No more of a text than this is ever needed.
enum { NOTE_TOKEN_LENGTH_MAX = 100 };

// Reads one from the `#` at the start of `text`, which lies at `offset` in the source. Returns its
// length, or 0 after a failure.
size_t note_token_read(Store *store, const char *text, uint32_t offset, Value *colour,
                       Failure *failure);
