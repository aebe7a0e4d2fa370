// Works out from a pattern's structure when it starts to repeat, and how often.
#include "engine/pattern/repeat/inference.h"

#include <assert.h>

Periodicity period_of_sources(Inference *inference, NodeVisit visit) {
    const Object *node = visit.node;
    Periodicity timing = PERIODICITY_SILENT;
    for (uint32_t i = 0; i < node->count && timing.kind != REPEAT_UNKNOWN; i++)
        if (node_takes_values(node, i))
            timing = periodicity_together(timing, periodicity_of(inference, node->items[i]));
    return timing;
}

// The pieces of a pattern over `span`, which may be a point. They stay until the list is reset.
static size_t pieces_in(Inference *inference, Value pattern, Span span) {
    ScanView view = {FRAME_IDENTITY, span, .point = !rat_less(span.begin, span.end)};
    if (!rat_valid(span.end))
        inference->scan.budget->steps_left = -1;
    return scan_pieces(&inference->scan, pattern, &view);
}

// When the last piece of `source` ends that belongs to an event that began before `start`. Pieces
// can turn up long after their event began, so a whole period of its timing is searched.
static Rat last_held_end(Inference *inference, Value source, Periodicity timing, Rat start) {
    Scan *scan = &inference->scan;
    Rat period = timing.period, latest = start;
    Rat end = rat_add(timing.always ? start : rat_max(start, timing.from), period);
    for (Rat from = start; rat_less(from, end) && scan->budget->steps_left >= 0;) {
        Rat to = rat_min(rat_add(from, RAT_ONE), end);
        size_t first = pieces_in(inference, source, (Span){from, to});
        for (size_t i = first; i < scan->count; i++) {
            const Event *piece = &scan->events[i];
            if (!rat_less(piece->whole.begin, start))
                continue;
            Rat early = rat_sub(start, rat_reduced(piece->whole.begin));
            int64_t periods = period.num > 0 ? rat_ceil(rat_div(early, period)) - 1 : 0;
            latest = rat_max(
                latest, rat_add(rat_reduced(piece->part.end), rat_mul(period, rat_int(periods))));
        }
        scan->count = first;
        from = to;
    }
    return rat_valid(end) ? latest : RAT_INVALID;
}

Periodicity periodicity_as_held(Inference *inference, Value source, Periodicity of_source,
                                Periodicity read) {
    if (read.always || read.kind == REPEAT_UNKNOWN)
        return read;
    if (of_source.kind == REPEAT_UNKNOWN)
        return PERIODICITY_UNKNOWN;
    read.from = last_held_end(inference, source, of_source, read.from);
    return periodicity_checked(read);
}

Periodicity period_of_change(Inference *inference, NodeVisit visit) {
    const Object *node = visit.node;
    Periodicity source = periodicity_of(inference, node->items[0]), timing = source;
    if (node_types[node->op]->traits & TRAIT_RANDOM)
        timing = periodicity_both(timing, PERIODICITY_UNKNOWN);
    for (uint32_t i = 1; i < node->count; i++) {
        uint64_t traits = node_traits(node->items[i]);
        if (!value_is(node->items[i], VALUE_PATTERN) || (traits & TRAIT_CONSTANT))
            continue;
        Periodicity argument = periodicity_of(inference, node->items[i]);
        timing = periodicity_both(
            timing, traits & TRAIT_SIGNAL
                        ? periodicity_as_held(inference, node->items[0], source, argument)
                        : argument);
    }
    return timing;
}

Periodicity period_by_cycle(Inference *inference, NodeVisit visit) {
    return periodicity_by_cycle(period_of_sources(inference, visit));
}

Periodicity period_of_repeats(Inference *inference, NodeVisit visit) {
    return periodicity_stretched(period_by_cycle(inference, visit), period_count(visit));
}

Periodicity period_one_cycle(Inference *inference, NodeVisit visit) {
    (void)inference, (void)visit;
    return periodicity_looping(RAT_ONE);
}

Periodicity period_unknown(Inference *inference, NodeVisit visit) {
    (void)inference, (void)visit;
    return PERIODICITY_UNKNOWN;
}

Periodicity period_of_triggers(Inference *inference, NodeVisit visit) {
    Periodicity triggers = periodicity_of(inference, visit.items[0]);
    return periodicity_both(triggers, periodicity_as_held(inference, visit.items[0], triggers,
                                                          period_by_cycle(inference, visit)));
}

// Takes in every value that each patterned argument from `item` on has in its own loop.
static Periodicity of_joined(Inference *inference, const Object *node, Value *items, size_t item) {
    item = node_next_joined(node, item);
    if (item == node->count)
        return node_types[node->op]->period(inference, (NodeVisit){node, items, NULL});
    Periodicity argument = periodicity_of(inference, node->items[item]),
                timing = PERIODICITY_SILENT;
    if (argument.kind != REPEAT_LOOPS)
        return argument;
    Scan *scan = &inference->scan;
    size_t first = pieces_in(inference, node->items[item],
                             (Span){argument.from, rat_add(argument.from, argument.period)});
    KeySet tried = {0};
    for (size_t i = first, end = scan->count; i < end && timing.kind != REPEAT_UNKNOWN; i++) {
        size_t known = tried.keys.count;
        if (scan_argument(scan, node, item, &scan->events[i], &items[item]) &&
            key_set_add(&tried, &items[item], sizeof *items) == known)
            timing = periodicity_together(timing, of_joined(inference, node, items, item + 1));
    }
    key_set_free(&tried);
    scan->count = first;
    return timing.kind == REPEAT_ENDS
               ? periodicity_together(
                     timing, (Periodicity){REPEAT_ENDS, argument.always, argument.from, RAT_ZERO})
               : periodicity_together(timing, argument);
}

Periodicity periodicity_of(Inference *inference, Value pattern) {
    enum { SMALL_SIZE = 32, STEPS_PER_NODE = 8 };
    const Object *node = pattern.object;
    if (!budget_spend(inference->scan.budget, STEPS_PER_NODE))
        return PERIODICITY_UNKNOWN;
    uint32_t index = NO_INDEX;
    if (node->size > SMALL_SIZE && !inference->scan.bound) {
        index = key_set_add(&inference->seen, &pattern, sizeof pattern);
        if (index < inference->known.count)
            return inference->known.items[index];
        VEC_PUSH(inference->known, PERIODICITY_UNKNOWN);
    }
    Value items[NODE_ARGUMENTS_MAX];
    memcpy(items, node->items, MIN_OF(node->count, COUNT_OF(items)) * sizeof *items);
    Periodicity timing = of_joined(inference, node, items, 0);
    assert(timing.period.num >= 0);
    if (index != NO_INDEX)
        inference->known.items[index] = timing;
    return timing;
}

// The latest end among the events that start in `span`, or its start if there are none. Invalid if
// the budget runs out first, or, given `first_only`, on meeting one.
static Rat last_end(Scan *scan, Value pattern, Span span, bool first_only) {
    Rat latest = span.begin;
    for (Rat from = span.begin; rat_less(from, span.end);) {
        Rat to = rat_min(rat_add(from, RAT_ONE), span.end);
        scan->count = 0;
        if (rat_valid(to))
            scan_pattern(scan, pattern, &(ScanView){FRAME_IDENTITY, {from, to}, .onsets = true});
        if (!rat_valid(to) || !budget_spend(scan->budget, 1) || (first_only && scan->count > 0))
            return RAT_INVALID;
        for (size_t i = 0; i < scan->count; i++)
            latest = rat_max(latest, rat_reduced(scan->events[i].whole.end));
        from = to;
    }
    return rat_valid(span.end) ? latest : RAT_INVALID;
}

// Structure cannot tell that a gate has shut for good, so a loop is listened to, within a budget
// of its own: running out of that only leaves the answer less tight.
static Repeat tightened(Query query, Value pattern, Repeat repeat) {
    Budget budget = {.steps_left = QUERY_STEPS_MAX / 4};
    query.budget = &budget;
    Scan scan = scan_start(&query);
    Span loop = {repeat.lead_in, rat_add(repeat.lead_in, repeat.period)};
    if (repeat.kind == REPEAT_LOOPS && !rat_valid(last_end(&scan, pattern, loop, true)))
        return repeat;
    Rat end = last_end(&scan, pattern, (Span){RAT_ZERO, repeat.lead_in}, false);
    if (budget.failure.failed)
        return repeat;
    return (Repeat){REPEAT_ENDS, rat_valid(end) ? end : repeat.lead_in, RAT_ZERO};
}

Repeat pattern_repeat(Query *query, Value pattern) {
    Inference inference = {.scan = scan_start(query)};
    Periodicity timing = periodicity_of(&inference, pattern);
    key_set_free(&inference.seen);
    VEC_FREE(inference.known);
    // People think of a pattern in whole cycles, even `bd*4`; a net keeps its own period.
    if (timing.kind == REPEAT_LOOPS &&
        (timing.period.num == 0 || !(node_traits(pattern) & TRAIT_NET)))
        timing = periodicity_together(timing, periodicity_looping(RAT_ONE));
    if (timing.kind == REPEAT_UNKNOWN || query->budget->steps_left < 0)
        return (Repeat){REPEAT_UNKNOWN, RAT_ZERO, RAT_ZERO};
    Rat lead_in = timing.always ? RAT_ZERO : rat_max(timing.from, RAT_ZERO);
    return tightened(*query, pattern, (Repeat){timing.kind, lead_in, timing.period});
}
