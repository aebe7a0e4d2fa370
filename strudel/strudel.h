// Translates a Strudel song into a piece. `js/` reads the JavaScript, `translator.h` puts each
// expression into our notation, and `layout.h` sets the result out with the song's comments.
#pragma once
#include "engine/base/diagnostics.h"
#include "engine/base/text.h"

enum { SONG_BYTES_MAX = 1 << 20 };

typedef enum {
    SONG_TRANSLATED,
    SONG_PARTLY_TRANSLATED, // the rest is in the piece as comments, and in the diagnostics
    SONG_REFUSED,           // there is no piece
} SongOutcome;

// Appends a piece that loads to `piece`. `song` ends in a zero byte, and the diagnostics point into
// it.
SongOutcome strudel_translate(const char *song, size_t length, Text *piece,
                              Diagnostics *diagnostics);
