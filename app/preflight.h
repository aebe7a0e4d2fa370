// The short form of `check` that comes before sound: one line for each net, on standard error.
#pragma once
#include "analysis/run_report.h"
#include "engine/piece/piece.h"

void preflight_print(const Piece *piece);
// Appends one net's line, without its name.
void preflight_write(Text *out, const RunReport *report, Rat cps);
