// Works out from a pattern's structure when it starts to repeat, and how often.
#include "engine/pattern/repeat/inference.h"

#include "engine/pattern/nodes/structure.h"

static Periodicity zoomed(Periodicity timing, Rat from) {
    return periodicity_by_cycle(periodicity_shifted(timing, rat_negate(from)));
}

static Periodicity of_sources(Inference *inference, const Object *node) {
    Periodicity timing = PERIODICITY_SILENT;
    for (uint32_t i = 0; i < node->count && timing.kind != REPEAT_UNKNOWN; i++)
        if (node_role(node_types[node->op], i) == ROLE_SOURCE)
            timing = periodicity_together(timing, periodicity_of(inference, node->items[i]));
    return timing;
}

// The pieces of a pattern over `span`, which may be a point. They stay until the list is reset.
static size_t pieces_in(Inference *inference, Value pattern, Span span) {
    View view = {FRAME_IDENTITY, span, .point = !rat_less(span.begin, span.end)};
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

// The timing of what each event of `source` reads as it begins, and keeps for as long as it lasts.
static Periodicity as_held(Inference *inference, Value source, Periodicity of_source,
                           Periodicity read) {
    if (read.always || read.kind == REPEAT_UNKNOWN)
        return read;
    if (of_source.kind == REPEAT_UNKNOWN)
        return PERIODICITY_UNKNOWN;
    read.from = last_held_end(inference, source, of_source, read.from);
    return periodicity_checked(read);
}

static Periodicity of_change(Inference *inference, const Object *node) {
    Periodicity source = periodicity_of(inference, node->items[0]), timing = source;
    if (node_types[node->op]->traits & TRAIT_RANDOM)
        timing = periodicity_both(timing, PERIODICITY_UNKNOWN);
    for (uint32_t i = 1; i < node->count; i++) {
        uint64_t traits = node_traits(node->items[i]);
        if (!value_is(node->items[i], VALUE_PATTERN) || (traits & TRAIT_CONSTANT))
            continue;
        Periodicity argument = periodicity_of(inference, node->items[i]);
        timing = periodicity_both(timing, traits & TRAIT_SIGNAL
                                              ? as_held(inference, node->items[0], source, argument)
                                              : argument);
    }
    return timing;
}

static Periodicity of_matching(Inference *inference, const Object *node) {
    Periodicity source = periodicity_of(inference, node->items[0]);
    if (source.kind != REPEAT_LOOPS)
        return source;
    return periodicity_together(source, as_held(inference, node->items[0], source,
                                                periodicity_of(inference, node->items[1])));
}

static Periodicity of_bind(Inference *inference, const Value *items) {
    BoundValue bound = {items[2].num, items[1], inference->scan.bound};
    inference->scan.bound = &bound;
    Periodicity timing = periodicity_of(inference, items[0]);
    inference->scan.bound = bound.outer;
    return timing;
}

// For the nodes whose first item says when their others sound.
static Periodicity of_triggered(Inference *inference, const Object *node, const Value *items) {
    Periodicity triggers = periodicity_of(inference, items[0]);
    if ((node->op == NODE_RESTART && !items[2].num) ||
        (node->op == NODE_PICK && items[2].num >= PICK_RESTARTED))
        return triggers;
    Periodicity sources = of_sources(inference, node);
    if (node->op != NODE_PICK) // these read the cycle in which each trigger starts
        sources = as_held(inference, items[0], triggers, periodicity_by_cycle(sources));
    return periodicity_both(triggers, sources);
}

// For the nodes that have sources and an argument, which is `amount`.
static Periodicity of_moved(const Object *node, const Value *items, Periodicity timing,
                            Rat amount) {
    Rat whole = rat_int(MAX_OF(rat_floor(amount), 1));
    switch (node->op) {
    case NODE_FAST:
        return periodicity_at_speed(timing, amount);
    case NODE_SLOW:
        return periodicity_at_speed(timing, amount.num == 0 ? amount : rat_div(RAT_ONE, amount));
    case NODE_LATE:
        return periodicity_shifted(timing, amount);
    case NODE_EARLY:
        return periodicity_shifted(timing, rat_negate(amount));
    case NODE_ITER:
        return periodicity_stretched(
            periodicity_by_cycle(periodicity_shifted(timing, rat_int(items[2].num))), whole);
    case NODE_REPEAT_CYCLES:
    case NODE_CHUNK:
        return periodicity_stretched(periodicity_by_cycle(timing), whole);
    case NODE_ZOOM:
        return zoomed(timing, amount);
    case NODE_LINGER:
        return amount.num == 0
                   ? PERIODICITY_SILENT
                   : periodicity_stretched(
                         zoomed(timing, amount.num < 0 ? rat_add(RAT_ONE, amount) : RAT_ZERO),
                         (Rat){llabs(amount.num), amount.den});
    case NODE_EUCLID:
        return periodicity_shifted(
            periodicity_by_cycle(timing),
            rat_make(-rat_floor(value_rat(items[3])),
                     MAX_OF(MAX_OF(llabs(rat_floor(amount)), 1), rat_floor(value_rat(items[2])))));
    case NODE_EVERY:
        return timing.kind == REPEAT_LOOPS
                   ? periodicity_together(timing, periodicity_looping(whole))
                   : timing;
    case NODE_WHENMOD:
        return periodicity_by_cycles(timing, rat_int(MAX_OF(amount.num, 1)));
    case NODE_ECHO:
        return periodicity_together(
            timing,
            periodicity_shifted(timing, rat_mul(rat_sub(whole, RAT_ONE), value_rat(items[2]))));
    case NODE_SHUFFLE:
        return periodicity_both(periodicity_by_cycle(timing), PERIODICITY_UNKNOWN);
    case NODE_COMPRESS:
    case NODE_STRIATE:
    case NODE_STRIATE_BY:
    case NODE_ROT:
    case NODE_WITHIN:
        return periodicity_by_cycle(timing);
    default:
        return timing;
    }
}

// With every joined argument a plain value.
static Periodicity of_resolved(Inference *inference, const Object *node, const Value *items) {
    switch (node->op) {
    case NODE_PURE:
    case NODE_COUNT_UP:
    case NODE_PULSES:
    case NODE_WAVE:
        return periodicity_looping(RAT_ONE);
    case NODE_VARIABLE:
        return periodicity_looping(RAT_ZERO);
    case NODE_KNOB:
        return inference->scan.query->knobs ? PERIODICITY_UNKNOWN : periodicity_looping(RAT_ZERO);
    case NODE_RAND:
    case NODE_PERLIN:
        return PERIODICITY_UNKNOWN;
    case NODE_CHOOSE:
    case NODE_CHOOSE_CYCLES:
        return periodicity_both(of_sources(inference, node), PERIODICITY_UNKNOWN);
    case NODE_RIBBON:
        return items[2].num > 0 ? periodicity_looping(value_rat(items[2])) : PERIODICITY_SILENT;
    case NODE_BIND:
        return of_bind(inference, items);
    case NODE_MATCHING:
        return of_matching(inference, node);
    case NODE_WHEN:
        return of_sources(inference, node);
    case NODE_PICK:
    case NODE_RESTART:
    case NODE_BITE:
        return of_triggered(inference, node, items);
    case NODE_SEQUENCE:
    case NODE_REV:
        return periodicity_by_cycle(of_sources(inference, node));
    case NODE_PALINDROME:
        return periodicity_stretched(periodicity_by_cycle(of_sources(inference, node)), rat_int(2));
    default:
        break;
    }
    if (node_types[node->op]->traits & TRAIT_NET)
        return periodicity_of_net(inference, node);
    Periodicity timing = of_sources(inference, node);
    bool has_amount = node_role(node_types[node->op], 1) == ROLE_JOINED_NUMBER;
    return has_amount ? of_moved(node, items, timing, value_rat(items[1])) : timing;
}

// Takes in every value that each patterned argument from `item` on has in its own loop.
static Periodicity of_joined(Inference *inference, const Object *node, Value *items, size_t item) {
    item = node_next_joined(node, item);
    if (item == node->count)
        return of_resolved(inference, node, items);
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
    Periodicity timing = node_types[node->op]->change ? of_change(inference, node)
                                                      : of_joined(inference, node, items, 0);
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
            scan_pattern(scan, pattern, &(View){FRAME_IDENTITY, {from, to}, .onsets = true});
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
