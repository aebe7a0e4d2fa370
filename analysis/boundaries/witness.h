// Rebuilds the firings that reach the goal from the summaries of fold.h, working from the last
// segment back to the first.
#pragma once
#include "analysis/boundaries/fold.h"
#include "analysis/reduce/route.h"

// A way to a reading that the summary of the whole chain offers. `stages` has one for each link.
Route fold_witness(const Fold *fold, SegmentChain chain, const FoldStage *stages,
                   const uint64_t *reading);
