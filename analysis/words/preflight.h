// The short form of `check` that is printed before a piece is played or rendered.
#pragma once
#include "analysis/run_report.h"
#include "engine/piece/piece.h"

// Appends a line for each net.
void preflight_write_piece(Text *out, const Piece *piece);
// Appends one net's line, without its name.
void preflight_write(Text *out, const RunReport *report, Rat cps);
