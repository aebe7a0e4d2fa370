// A run's report in words.
#pragma once
#include "analysis/run_report.h"

// Each appends to `out`, with no newline at the end.

// As in "1/2 cycle", "1 cycle" or "16 cycles".
void write_cycles(Text *out, Rat cycles);
// As in "1 min 4 s", or in larger units when it is long.
void write_clock_time(Text *out, double seconds);
// As in "cycle 1/4 (0.5 s)".
void write_moment(Text *out, Rat cycle, Rat cps);
// As in "3710369067405/8".
void write_period(Text *out, const RunReport *report);
// As in "loops every 16 cycles (32 s)" or "gets stuck at cycle 0".
void write_run_fate(Text *out, const RunReport *report, Rat cps);
// Up to `most` of the transitions with that fate, joined by commas. Returns how many have it.
size_t write_transitions_with_fate(Text *out, const RunReport *report, TransitionFate fate,
                                   size_t most);
size_t write_growing_places(Text *out, const RunReport *report, size_t most);

// Why a transition cannot fire in a marking, as in "needs a token in `fork.1`, which is empty".
// Returns false, and appends nothing, if token counts are no obstacle and it has no colours to
// blame.
bool write_obstacles(Text *out, const Transition *transition, Supply supply);
