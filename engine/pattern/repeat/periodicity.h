// Whether a pattern repeats or ends in the long run, and how moving or joining patterns changes
// that.
#pragma once
#include "engine/net/run.h"

// From `from` on, or at all times, every piece of every event comes again each `period`; a period
// of zero means that nothing changes. If it ENDS there are no pieces at all from then on.
typedef struct {
    RepeatKind kind;
    bool always;
    Rat from, period;
} Periodicity;

#define PERIODICITY_UNKNOWN ((Periodicity){REPEAT_UNKNOWN, false, {0, 1}, {0, 1}})
#define PERIODICITY_SILENT ((Periodicity){REPEAT_ENDS, true, {0, 1}, {0, 1}})

Periodicity periodicity_looping(Rat period);
// Unknown if a time has overflowed.
Periodicity periodicity_checked(Periodicity timing);
// For what sounds where either does.
Periodicity periodicity_together(Periodicity a, Periodicity b);
// For what sounds only where both do.
Periodicity periodicity_both(Periodicity a, Periodicity b);
Periodicity periodicity_shifted(Periodicity timing, Rat by);
Periodicity periodicity_stretched(Periodicity timing, Rat by);
// For what is done to each cycle, or to each `cycles` of them.
Periodicity periodicity_by_cycles(Periodicity timing, Rat cycles);
Periodicity periodicity_by_cycle(Periodicity timing);
Periodicity periodicity_at_speed(Periodicity timing, Rat speed);
