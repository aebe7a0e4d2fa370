// The short form of `check` that comes before sound.
#pragma once
#include "analysis/run_report.h"
#include "engine/piece/piece.h"

// Appends a line for each net.
void preflight_write_piece(Text *out, const Piece *piece);
// Appends one net's line, without its name.
void preflight_write(Text *out, const RunReport *report, Rat cps);
