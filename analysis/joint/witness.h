// Traces through a joint. They are replayed with real time, real colours and real counts, whatever
// the search has folded away.
#pragma once
#include "analysis/trace.h"

// Gives each net that takes part in the trace a recording of it, so that the piece performs the
// trace. The piece, which the search is of, must not be playing.
void joint_trace_install(Trace *trace, const Search *search, struct Piece *piece);
