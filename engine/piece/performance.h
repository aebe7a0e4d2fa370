// A piece being played: the runs of its nets, and the events of its voices. It belongs to one
// thread; the piece must outlive it.
#pragma once
#include "engine/pattern/pattern.h"
#include "engine/piece/piece.h"

typedef struct Performance Performance;

// Fails if the piece has a typed net, which cannot be played, listed or checked under `played`.
// Ask before making a performance of what may be a model.
bool piece_can_run(const Piece *piece, Failure *failure);

Performance *performance_new(const Piece *piece);
void performance_free(Performance *performance);
const Piece *performance_piece(const Performance *performance);

Run *performance_run(const Performance *performance, size_t net);
// For walking a net apart from its run.
Feeder performance_feeder(Performance *performance, size_t net);

// Gives each run the one of the same name as its past; see run_set_past.
void performance_set_past(Performance *performance, const Performance *past);
// What cc(n) reads: KNOB_COUNT values, which the caller keeps.
void performance_set_knobs(Performance *performance, const float *knobs);
// While it has a trail, which the caller keeps, its voices' events are traced there. May be NULL.
void performance_set_trail(Performance *performance, StepTrail *trail);

// Starts a query, which ends the life of every earlier query's results.
Query performance_query(Performance *performance, Budget *budget);

// The events of one voice that start in `span`, by onset, valid until the next query. Nothing
// starts once the `!end` net has ended. A budget of QUERY_STEPS_MAX suits a span of up to a cycle;
// after a failure, which is in the budget, the list holds what could be had.
EventList performance_onsets(Performance *performance, size_t voice, Span span, Budget *budget);

// As performance_onsets, but within a query that has been started, so earlier results stay valid.
EventList performance_more_onsets(Performance *performance, Query *query, size_t voice, Span span);

// As pattern_onsets, by onset. Events that start together stay in the order of the pattern.
EventList sorted_onsets(Query *query, Value pattern, Span span);

// Runs the nets up to `time`, so that a first query far from the start needs no large budget.
bool performance_seek(Performance *performance, Rat time, Failure *failure);

// When the piece ends (by `!end`, or with its last event), else its lead-in and period.
Repeat performance_repeat(Performance *performance, Budget *budget);

// When the `!end` net ended, if it has by `time`; else invalid.
Rat performance_ended_by(Performance *performance, Rat time, Budget *budget);
