// Reads the patterns that set the desk's effects, once for each block of sound, and hands over each
// change. What comes out does not depend on the size of the steps.
#pragma once
#include "audio/schedule/fade.h"
#include "audio/schedule/onset.h"
#include "engine/base/key_set.h"
#include "engine/piece/performance.h"

typedef struct AutomatedBus AutomatedBus;

// All zeros is an empty one. It knows buses by name, so it can go on with an edited piece, and then
// switches off the effects that the edit has taken away.
typedef struct {
    KeySet names;
    VEC(AutomatedBus) buses; // numbered as their names are
} Automation;

typedef struct {
    Performance *performance;
    const TempoMap *tempo;
    Span span;
    Rat end; // where the playing stops, if it is valid; the settings then stay for the tails
    Budget budget;
    const OnsetSink *sink;
    const Fade *fades; // for each voice, or NULL
} AutomationStep;

// A pattern that fails leaves its bus as it was, and the failure in the step's budget.
void automation_advance(Automation *automation, AutomationStep *step);
// Fails if a note has one of the desk's controls that the loader could not see, as when a net emits
// it.
void automation_check_note(const Piece *piece, const Onset *onset, Failure *failure);
// What was handed over from that frame on has been taken back. INT64_MIN is for a jump in time.
void automation_rewind(Automation *automation, int64_t frame);
void automation_free(Automation *automation);
