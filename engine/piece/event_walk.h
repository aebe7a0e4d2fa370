// The events of all of a piece's voices, in order of onset.
#pragma once
#include "engine/piece/performance.h"

// The event lasts only for the call. Returning false ends the walk.
typedef bool (*EventVisitor)(void *context, const Event *event, const char *voice);

// Visits those that start in `span`, in constant memory. False if the piece failed on the way.
bool walk_events(Performance *performance, Span span, EventVisitor visit, void *context,
                 Failure *failure);
