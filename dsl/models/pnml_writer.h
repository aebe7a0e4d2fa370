// A piece's nets as standard place/transition PNML, with the piece itself carried inside.
#pragma once
#include "dsl/load.h"

// `origin` is the text that the piece was loaded from with `options`, or NULL to leave it out.
// Fails if XML cannot hold one of the characters.
bool pnml_write(Text *out, const Piece *piece, const char *origin, LoadOptions options,
                Failure *failure);
