// Patterns: immutable values (VALUE_PATTERN) that give the events of any span of time.
#pragma once
#include "engine/base/arena.h"
#include "engine/net/run.h"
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

// What a query works with. Its results last until the arena is reset and the runs are released.
typedef struct {
    Arena *arena;
    Budget *budget;
    Run *const *runs; // one for each net of the piece
    size_t run_count;
} Query;

// A budget that lets through any music and stops a runaway within a second.
enum { QUERY_STEPS_MAX = 4000000 };

// The events that start in `span`, in no particular order. On a failure, those that could be had.
EventList pattern_onsets(Query *query, Value pattern, Span span);

// A stretch after which the pattern is sure to repeat, not always the shortest; or when it ends.
Repeat pattern_repeat(Query *query, Value pattern);

// An event's value as a colour that outlives the query.
Value pattern_keep_value(Store *store, Value event_value);

// Appends a pattern, transform or net as the notation writes it, stopping soon after `length_max`.
void pattern_write(Text *out, Value value, size_t length_max);
