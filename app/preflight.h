// The short form of `check` that comes before sound: one line for each net, on standard error.
#pragma once
#include "engine/piece/piece.h"

void preflight_print(const Piece *piece);
