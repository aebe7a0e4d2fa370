// Keeps the places that stand for knobs (engine/net/knobs.h) in step with the knobs.
#pragma once
#include "analysis/handover/handover.h"

// Whether some net of the piece would hear a difference. Each has KNOB_COUNT values.
bool nets_hear_knobs_change(const Piece *piece, const float *before, const float *after);
// Call it last before handover_settle.
void handover_set_knobs(Handover *handover, const float *knobs);
