// Which files a piece may play, told from the words in it without playing it.
#pragma once
#include "audio/banks/catalogue.h"
#include "engine/piece/piece.h"

// The catalogue's fonts, and the files of every bank that a word of the piece names, alone or after
// another as `bank` joins them. No file is opened. The caller frees the list; the paths last as
// long as the catalogue.
Names files_named_by(Catalogue *catalogue, const Piece *piece);
