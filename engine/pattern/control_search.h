// Taking a pattern of controls apart, and reading it as a set of knobs rather than as notes.
#pragma once
#include "engine/pattern/pattern.h"

typedef struct {
    ControlId id; // CONTROL_CUSTOM for a user's own
    const char *name;
    Value constant; // its one plain value, or BLACK if it has a pattern
    SourceSpan at;
} ControlUse;

// Visits each control that is set anywhere in the pattern.
void pattern_each_control(Value pattern, void (*visit)(void *context, ControlUse use),
                          void *context);
// Visits the links of a chain such as fader("1 0").djf(sine), from the left. One that is a signal
// is set on an event in each cycle, since only a pattern with events has a period.
void pattern_each_layer(Store *store, Value pattern, void (*visit)(void *context, Value layer),
                        void *context);

bool pattern_is_constant(Value pattern);
Value pattern_of_control(Store *store, ControlId id, int64_t number);

// The events that hold at an instant. Their signals are read at that instant, not where they began.
EventList pattern_at(Query *query, Value pattern, Rat time);
