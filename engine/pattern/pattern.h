// Patterns: immutable values (VALUE_PATTERN) that give the events of any span of time.
#pragma once
#include "engine/base/arena.h"
#include "engine/net/run.h"
#include "engine/pattern/controls.h"
#include "engine/pattern/step_trail.h"
#include "engine/value/store.h"

typedef struct {
    Span whole; // for a signal, which has no onset, `whole.begin` is invalid
    Span part;  // the piece of it that lies in the span asked for
    Value value;
    SourceSpan at; // the step of the notation that made it
} Event;

typedef struct {
    Event *items;
    size_t count;
} EventList;

enum { KNOB_COUNT = 128 };

// What a query works with. Its results last until the arena is reset and the runs are released.
typedef struct {
    Arena *arena;
    Budget *budget;
    Run *const *runs; // one for each net of the piece
    size_t run_count;
    const float *knobs; // what cc(n) reads: KNOB_COUNT values from 0 to 1, or NULL for all zeros
    StepTrail *trail;   // NULL unless the steps of arguments are wanted
} Query;

// A budget that lets through any music and stops a runaway within a second.
enum { QUERY_STEPS_MAX = 4000000 };

// The events that start in `span`, in no particular order. On a failure, those that could be had,
// which is none if the budget ran out.
EventList pattern_onsets(Query *query, Value pattern, Span span);

// A stretch after which the pattern is sure to repeat, not always the shortest; or when it ends.
Repeat pattern_repeat(Query *query, Value pattern);

// An event's value as a colour that outlives the query.
Value pattern_keep_value(Store *store, Value event_value);

// Appends a pattern, transform or net as the notation writes it, stopping soon after `length_max`.
void pattern_write(Text *out, Value value, size_t length_max);

// A control's value at a time during the note that its source came from. False if it has none then.
bool pattern_control_at(Query *query, const ControlSource *source, Rat time, double *value);

// A place that a pattern reads through `gate`, `signal` or `level`.
typedef struct {
    uint32_t net, place;
    int64_t threshold; // a gate's; 0 where the count itself is read
    SourceSpan at;
} PlaceReading;

void pattern_each_reading(Value pattern, void (*visit)(void *context, PlaceReading reading),
                          void *context);
