// The short report that `check` gives on a piece of music: faults first, then how long it is, its
// sections, its rules and its voices.
#pragma once
#include "analysis/check/examination.h"
#include "dsl/source.h"

// The examination's request must have been for a summary. Appends whole lines.
void write_summary(Text *out, const Examination *all, const Source *source);
