// How something that goes on in time repeats.
#pragma once
#include "engine/base/rat.h"

typedef enum { REPEAT_UNKNOWN, REPEAT_LOOPS, REPEAT_ENDS } RepeatKind;

// From `lead_in` on it repeats every `period`; or it ENDS, and from `lead_in` on has no events and
// no changes.
typedef struct {
    RepeatKind kind;
    Rat lead_in, period;
} Repeat;

// How two things that sound together repeat.
Repeat repeat_together(Repeat a, Repeat b);
// The first time from which it goes on just as it does from this one.
Rat repeat_phase(Repeat repeat, Rat time);
