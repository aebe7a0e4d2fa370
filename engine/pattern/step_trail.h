// The steps of arguments that shaped a query's events, such as the 0.25 of gain("0.25 1"), for
// whoever shows them. In a query that has a trail, an event's `at` may stand for several steps, and
// means nothing to anyone but step_trail_read. So events are no larger for it.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/memory.h"

typedef struct {
    SourceSpan event, argument;
} StepLink;

// All zeros is an empty one; free `links` with VEC_FREE.
typedef struct {
    VEC(StepLink) links;
} StepTrail;

enum { EVENT_STEPS_MAX = 32 };

typedef struct {
    SourceSpan own;
    SourceSpan items[EVENT_STEPS_MAX]; // the arguments', each once
    size_t count;
} EventSteps;

// An `at` that stands for both. Once the trail is full, it is the event's alone.
SourceSpan step_trail_join(StepTrail *trail, SourceSpan event, SourceSpan argument);
EventSteps step_trail_read(const StepTrail *trail, SourceSpan at);
