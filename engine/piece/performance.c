#include "engine/piece/performance.h"

#include "engine/net/track.h"

// Following a net that never repeats costs time in proportion to the distance. This is some seconds
// of work, and months of music.
#define SEEK_STEPS_MAX INT64_C(400000000)

// Feeds are queried in the middle of other queries, so each net has an arena for its own.
typedef struct {
    Performance *performance;
    Arena arena;
} Listener;

struct Performance {
    const Piece *piece;
    Run **runs;
    Listener *listeners;
    Arena arena;
    const float *knobs;
    StepTrail *trail;
};

static Query query_in(const Performance *performance, Arena *arena, Budget *budget) {
    arena_reset(arena);
    return (Query){.arena = arena,
                   .budget = budget,
                   .runs = performance->runs,
                   .run_count = performance->piece->nets.count};
}

// A merge sort, so that events that start together stay in the order that the pattern gave them.
static void sort_events(Event *events, size_t count, Arena *arena, Event **spare,
                        size_t spare_count) {
    size_t half = count / 2;
    if (half == 0)
        return;
    size_t ordered = 1;
    while (ordered < count &&
           !rat_less(events[ordered].whole.begin, events[ordered - 1].whole.begin))
        ordered++;
    if (ordered == count)
        return;
    size_t left = ordered >= half ? ordered : half, right = count - left;
    if (ordered < half)
        sort_events(events, left, arena, spare, spare_count);
    sort_events(events + left, right, arena, spare, spare_count);
    if (!*spare)
        *spare = arena_take(arena, spare_count * sizeof **spare);
    const Event *later = memcpy(*spare, events + left, right * sizeof *events);
    while (right > 0) {
        Event *slot = &events[left + right - 1];
        *slot = left > 0 && rat_less(later[right - 1].whole.begin, events[left - 1].whole.begin)
                    ? events[--left]
                    : later[--right];
    }
}

EventList sorted_onsets(Query *query, Value pattern, Span span) {
    EventList events = pattern_onsets(query, pattern, span);
    Event *spare = NULL;
    sort_events(events.items, events.count, query->arena, &spare, events.count / 2 + 1);
    return events;
}

static void feed_onsets(void *context, Value pattern, Span span, Store *store, Budget *budget,
                        FedTokens *out) {
    Listener *listener = context;
    Query query = query_in(listener->performance, &listener->arena, budget);
    EventList events = sorted_onsets(&query, pattern, span);
    VEC_EACH (event, events)
        VEC_PUSH(*out, (FedToken){event->whole.begin, pattern_keep_value(store, event->value)});
}

static Repeat feed_repeats(void *context, Value pattern, Budget *budget) {
    Listener *listener = context;
    Query query = query_in(listener->performance, &listener->arena, budget);
    Repeat repeat = pattern_repeat(&query, pattern);
    // A lead-in is judged by onsets. A period later, whatever the first period left sounding
    // repeats too.
    if (repeat.kind == REPEAT_LOOPS)
        repeat.lead_in = rat_add(repeat.lead_in, repeat.period);
    return repeat;
}

bool piece_can_run(const Piece *piece, Failure *failure) {
    VEC_EACH (net, piece->nets)
        if ((*net)->rules.model)
            return failure_set(
                failure, NOWHERE,
                "a coloured model has orders of firing but no run, so it cannot be played, listed "
                "or checked under `played`; `check` and `draw` read it under `orders`");
    return true;
}

Performance *performance_new(const Piece *piece) {
    Performance *performance = NEW(Performance, 1);
    *performance = (Performance){.piece = piece,
                                 .runs = NEW(Run *, piece->nets.count),
                                 .listeners = NEW(Listener, piece->nets.count)};
    for (size_t i = 0; i < piece->nets.count; i++) {
        performance->listeners[i].performance = performance;
        performance->runs[i] =
            run_new(piece->nets.items[i], piece->store, performance_feeder(performance, i));
    }
    return performance;
}

void performance_free(Performance *performance) {
    if (!performance)
        return;
    for (size_t i = 0; i < performance->piece->nets.count; i++) {
        run_free(performance->runs[i]);
        arena_free(&performance->listeners[i].arena);
    }
    free(performance->runs);
    free(performance->listeners);
    arena_free(&performance->arena);
    free(performance);
}

const Piece *performance_piece(const Performance *performance) {
    return performance->piece;
}

Run *performance_run(const Performance *performance, size_t net) {
    return performance->runs[net];
}

Feeder performance_feeder(Performance *performance, size_t net) {
    return (Feeder){&performance->listeners[net], feed_onsets, feed_repeats};
}

Query performance_query(Performance *performance, Budget *budget) {
    for (size_t i = 0; i < performance->piece->nets.count; i++)
        run_release(performance->runs[i]);
    // Feeds do not see the knobs: a run must come out the same whenever it is replayed.
    Query query = query_in(performance, &performance->arena, budget);
    query.knobs = performance->knobs;
    query.trail = performance->trail;
    return query;
}

void performance_set_knobs(Performance *performance, const float *knobs) {
    performance->knobs = knobs;
}

void performance_set_trail(Performance *performance, StepTrail *trail) {
    performance->trail = trail;
}

void performance_set_past(Performance *performance, const Performance *past) {
    for (size_t i = 0; i < performance->piece->nets.count; i++) {
        uint32_t then =
            past ? piece_find_net(past->piece, performance->piece->nets.items[i]->name) : NO_INDEX;
        run_set_past(performance->runs[i], then == NO_INDEX ? NULL : past->runs[then]);
    }
}

Rat performance_ended_by(Performance *performance, Rat time, Budget *budget) {
    uint32_t net = performance->piece->end_net;
    return net == NO_INDEX ? RAT_INVALID : run_ended_by(performance->runs[net], time, budget);
}

EventList performance_onsets(Performance *performance, size_t voice, Span span, Budget *budget) {
    Query query = performance_query(performance, budget);
    return performance_more_onsets(performance, &query, voice, span);
}

EventList performance_more_onsets(Performance *performance, Query *query, size_t voice, Span span) {
    Budget *budget = query->budget;
    // The net that ends the piece has a budget of its own, so that its running away silences
    // nothing.
    Rat end = performance->piece->end_net == NO_INDEX
                  ? RAT_INVALID
                  : performance_ended_by(performance, span.end,
                                         &(Budget){.steps_left = budget->steps_left});
    if (rat_valid(end))
        span.end = end;
    if (!rat_valid(span.begin) || !rat_valid(span.end))
        failure_set(&budget->failure, NOWHERE,
                    "this time is too large or too fine to keep exactly");
    if (!rat_less(span.begin, span.end))
        return (EventList){0};
    return sorted_onsets(query, performance->piece->voices.items[voice].pattern, span);
}

bool performance_seek(Performance *performance, Rat time, Failure *failure) {
    int64_t spent = 0;
    for (size_t net = 0; net < performance->piece->nets.count; net++) {
        Run *run = performance->runs[net];
        for (size_t subnet = 0; subnet < run_subnets(run)->count; subnet++) {
            Track *track = run_track(run, subnet);
            for (;;) {
                Budget budget = {.steps_left = QUERY_STEPS_MAX};
                Rat before = track_frontier(track)->next;
                performance_query(performance, &budget);
                if (track_search(track, time, &budget))
                    break;
                if (rat_equal(before, track_frontier(track)->next) && budget.failure.failed)
                    return failure_set(failure, budget.failure.at, "%s", budget.failure.message);
                if ((spent += QUERY_STEPS_MAX) > SEEK_STEPS_MAX)
                    return failure_set(failure, run_net(run)->at,
                                       "`%s` has no loop to skip ahead by, and following it to "
                                       "cycle %s passes the limit of %lld steps",
                                       run_net(run)->name, rat_text(time).text,
                                       (long long)SEEK_STEPS_MAX);
            }
        }
    }
    return true;
}

Repeat performance_repeat(Performance *performance, Budget *budget) {
    Query query = performance_query(performance, budget);
    Rat end = performance_ended_by(performance, RAT_INVALID, budget);
    if (rat_valid(end))
        return (Repeat){REPEAT_ENDS, end, RAT_ZERO};
    Repeat all = {budget->steps_left < 0 ? REPEAT_UNKNOWN : REPEAT_ENDS, RAT_ZERO, RAT_ZERO};
    VEC_EACH (voice, performance->piece->voices)
        all = repeat_together(all, pattern_repeat(&query, voice->pattern));
    // A slow sweep makes a loop longer, but does not keep a piece going once its notes are over.
    VEC_EACH (bus, performance->piece->buses)
        for (size_t i = 0; all.kind == REPEAT_LOOPS && i < bus->layers.count; i++)
            all = repeat_together(all, pattern_repeat(&query, bus->layers.items[i]));
    if (all.kind == REPEAT_LOOPS && value_is(performance->piece->tempo, VALUE_PATTERN))
        all = repeat_together(all, pattern_repeat(&query, performance->piece->tempo));
    return all;
}
