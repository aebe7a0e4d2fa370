// Works out from a pattern's structure when it starts to repeat, and how often.
#include "engine/pattern/repeat/survey.h"

#include "engine/pattern/nodes/structure.h"

static Course zoomed(Course course, Rat from) {
    return course_by_cycle(course_shifted(course, rat_negate(from)));
}

static Course of_sources(Survey *survey, const Object *node) {
    Course course = COURSE_SILENT;
    for (uint32_t i = 0; i < node->count && course.kind != REPEAT_UNKNOWN; i++)
        if (node_role(node_types[node->op], i) == ROLE_SOURCE)
            course = course_together(course, course_of(survey, node->items[i]));
    return course;
}

// The pieces of a pattern over `span`, which may be a point. They stay until the list is reset.
static size_t pieces_in(Survey *survey, Value pattern, Span span) {
    View view = {FRAME_IDENTITY, span, .point = !rat_less(span.begin, span.end)};
    if (!rat_valid(span.end))
        survey->scan.budget->steps_left = -1;
    return scan_pieces(&survey->scan, pattern, &view);
}

// When the last piece of `source` ends that belongs to an event that began before `start`. Pieces
// can turn up long after their event began, so a whole lap of its course is searched.
static Rat last_held_end(Survey *survey, Value source, Course course, Rat start) {
    Scan *scan = &survey->scan;
    Rat lap = course.period, latest = start;
    Rat end = rat_add(course.always ? start : rat_max(start, course.from), lap);
    for (Rat from = start; rat_less(from, end) && scan->budget->steps_left >= 0;) {
        Rat to = rat_min(rat_add(from, RAT_ONE), end);
        size_t first = pieces_in(survey, source, (Span){from, to});
        for (size_t i = first; i < scan->count; i++) {
            const Event *piece = &scan->events[i];
            if (!rat_less(piece->whole.begin, start))
                continue;
            Rat early = rat_sub(start, rat_reduced(piece->whole.begin));
            int64_t laps = lap.num > 0 ? rat_ceil(rat_div(early, lap)) - 1 : 0;
            latest =
                rat_max(latest, rat_add(rat_reduced(piece->part.end), rat_mul(lap, rat_int(laps))));
        }
        scan->count = first;
        from = to;
    }
    return rat_valid(end) ? latest : RAT_INVALID;
}

// The course of what each event of `source` reads as it begins, and keeps for as long as it lasts.
static Course as_held(Survey *survey, Value source, Course of_source, Course read) {
    if (read.always || read.kind == REPEAT_UNKNOWN)
        return read;
    if (of_source.kind == REPEAT_UNKNOWN)
        return COURSE_UNKNOWN;
    read.from = last_held_end(survey, source, of_source, read.from);
    return course_checked(read);
}

static Course of_change(Survey *survey, const Object *node) {
    Course source = course_of(survey, node->items[0]), course = source;
    if (node_types[node->op]->traits & TRAIT_RANDOM)
        course = course_both(course, COURSE_UNKNOWN);
    for (uint32_t i = 1; i < node->count; i++) {
        uint64_t traits = node_traits(node->items[i]);
        if (!value_is(node->items[i], VALUE_PATTERN) || (traits & TRAIT_CONSTANT))
            continue;
        Course argument = course_of(survey, node->items[i]);
        course = course_both(course, traits & TRAIT_SIGNAL
                                         ? as_held(survey, node->items[0], source, argument)
                                         : argument);
    }
    return course;
}

static Course of_matching(Survey *survey, const Object *node) {
    Course source = course_of(survey, node->items[0]);
    if (source.kind != REPEAT_LOOPS)
        return source;
    return course_together(
        source, as_held(survey, node->items[0], source, course_of(survey, node->items[1])));
}

static Course of_bind(Survey *survey, const Value *items) {
    BoundValue bound = {items[2].num, items[1], survey->scan.bound};
    survey->scan.bound = &bound;
    Course course = course_of(survey, items[0]);
    survey->scan.bound = bound.outer;
    return course;
}

// For the nodes whose first item says when their others sound.
static Course of_triggered(Survey *survey, const Object *node, const Value *items) {
    Course triggers = course_of(survey, items[0]);
    if ((node->op == NODE_RESTART && !items[2].num) ||
        (node->op == NODE_PICK && items[2].num >= PICK_RESTARTED))
        return triggers;
    Course sources = of_sources(survey, node);
    if (node->op != NODE_PICK) // these read the cycle in which each trigger starts
        sources = as_held(survey, items[0], triggers, course_by_cycle(sources));
    return course_both(triggers, sources);
}

// For the nodes that have sources and an argument, which is `amount`.
static Course of_moved(const Object *node, const Value *items, Course course, Rat amount) {
    Rat whole = rat_int(MAX_OF(rat_floor(amount), 1));
    switch (node->op) {
    case NODE_FAST:
        return course_at_speed(course, amount);
    case NODE_SLOW:
        return course_at_speed(course, amount.num == 0 ? amount : rat_div(RAT_ONE, amount));
    case NODE_LATE:
        return course_shifted(course, amount);
    case NODE_EARLY:
        return course_shifted(course, rat_negate(amount));
    case NODE_ITER:
        return course_stretched(course_by_cycle(course_shifted(course, rat_int(items[2].num))),
                                whole);
    case NODE_REPEAT_CYCLES:
    case NODE_CHUNK:
        return course_stretched(course_by_cycle(course), whole);
    case NODE_ZOOM:
        return zoomed(course, amount);
    case NODE_LINGER:
        return amount.num == 0
                   ? COURSE_SILENT
                   : course_stretched(
                         zoomed(course, amount.num < 0 ? rat_add(RAT_ONE, amount) : RAT_ZERO),
                         (Rat){llabs(amount.num), amount.den});
    case NODE_EUCLID:
        return course_shifted(
            course_by_cycle(course),
            rat_make(-rat_floor(value_rat(items[3])),
                     MAX_OF(MAX_OF(llabs(rat_floor(amount)), 1), rat_floor(value_rat(items[2])))));
    case NODE_EVERY:
        return course.kind == REPEAT_LOOPS ? course_together(course, course_looping(whole))
                                           : course;
    case NODE_WHENMOD:
        return course_by_cycles(course, rat_int(MAX_OF(amount.num, 1)));
    case NODE_ECHO:
        return course_together(
            course, course_shifted(course, rat_mul(rat_sub(whole, RAT_ONE), value_rat(items[2]))));
    case NODE_SHUFFLE:
        return course_both(course_by_cycle(course), COURSE_UNKNOWN);
    case NODE_COMPRESS:
    case NODE_STRIATE:
    case NODE_STRIATE_BY:
    case NODE_ROT:
    case NODE_WITHIN:
        return course_by_cycle(course);
    default:
        return course;
    }
}

// With every joined argument a plain value.
static Course of_resolved(Survey *survey, const Object *node, const Value *items) {
    switch (node->op) {
    case NODE_PURE:
    case NODE_COUNT_UP:
    case NODE_PULSES:
    case NODE_WAVE:
        return course_looping(RAT_ONE);
    case NODE_VARIABLE:
        return course_looping(RAT_ZERO);
    case NODE_KNOB:
        return survey->scan.query->knobs ? COURSE_UNKNOWN : course_looping(RAT_ZERO);
    case NODE_RAND:
    case NODE_PERLIN:
        return COURSE_UNKNOWN;
    case NODE_CHOOSE:
    case NODE_CHOOSE_CYCLES:
        return course_both(of_sources(survey, node), COURSE_UNKNOWN);
    case NODE_RIBBON:
        return items[2].num > 0 ? course_looping(value_rat(items[2])) : COURSE_SILENT;
    case NODE_BIND:
        return of_bind(survey, items);
    case NODE_MATCHING:
        return of_matching(survey, node);
    case NODE_WHEN:
        return of_sources(survey, node);
    case NODE_PICK:
    case NODE_RESTART:
    case NODE_BITE:
        return of_triggered(survey, node, items);
    case NODE_SEQUENCE:
    case NODE_REV:
        return course_by_cycle(of_sources(survey, node));
    case NODE_PALINDROME:
        return course_stretched(course_by_cycle(of_sources(survey, node)), rat_int(2));
    default:
        break;
    }
    if (node_types[node->op]->traits & TRAIT_NET)
        return course_of_net(survey, node);
    Course course = of_sources(survey, node);
    bool has_amount = node_role(node_types[node->op], 1) == ROLE_JOINED_NUMBER;
    return has_amount ? of_moved(node, items, course, value_rat(items[1])) : course;
}

// Takes in every value that each patterned argument from `item` on has in its own loop.
static Course of_joined(Survey *survey, const Object *node, Value *items, size_t item) {
    item = node_next_joined(node, item);
    if (item == node->count)
        return of_resolved(survey, node, items);
    Course argument = course_of(survey, node->items[item]), course = COURSE_SILENT;
    if (argument.kind != REPEAT_LOOPS)
        return argument;
    Scan *scan = &survey->scan;
    size_t first = pieces_in(survey, node->items[item],
                             (Span){argument.from, rat_add(argument.from, argument.period)});
    KeySet tried = {0};
    for (size_t i = first, end = scan->count; i < end && course.kind != REPEAT_UNKNOWN; i++) {
        size_t known = tried.keys.count;
        if (scan_argument(scan, node, item, &scan->events[i], &items[item]) &&
            key_set_add(&tried, &items[item], sizeof *items) == known)
            course = course_together(course, of_joined(survey, node, items, item + 1));
    }
    key_set_free(&tried);
    scan->count = first;
    return course.kind == REPEAT_ENDS
               ? course_together(course,
                                 (Course){REPEAT_ENDS, argument.always, argument.from, RAT_ZERO})
               : course_together(course, argument);
}

Course course_of(Survey *survey, Value pattern) {
    enum { SMALL_SIZE = 32, STEPS_PER_NODE = 8 };
    const Object *node = pattern.object;
    if (!budget_spend(survey->scan.budget, STEPS_PER_NODE))
        return COURSE_UNKNOWN;
    uint32_t index = NO_INDEX;
    if (node->size > SMALL_SIZE && !survey->scan.bound) {
        index = key_set_add(&survey->seen, &pattern, sizeof pattern);
        if (index < survey->known.count)
            return survey->known.items[index];
        VEC_PUSH(survey->known, COURSE_UNKNOWN);
    }
    Value items[NODE_ARGUMENTS_MAX];
    memcpy(items, node->items, MIN_OF(node->count, COUNT_OF(items)) * sizeof *items);
    Course course =
        node_types[node->op]->change ? of_change(survey, node) : of_joined(survey, node, items, 0);
    if (index != NO_INDEX)
        survey->known.items[index] = course;
    return course;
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
    Survey survey = {.scan = scan_start(query)};
    Course course = course_of(&survey, pattern);
    key_set_free(&survey.seen);
    VEC_FREE(survey.known);
    // People think of a pattern in whole cycles, even `bd*4`; a net keeps its own period.
    if (course.kind == REPEAT_LOOPS &&
        (course.period.num == 0 || !(node_traits(pattern) & TRAIT_NET)))
        course = course_together(course, course_looping(RAT_ONE));
    if (course.kind == REPEAT_UNKNOWN || query->budget->steps_left < 0)
        return (Repeat){REPEAT_UNKNOWN, RAT_ZERO, RAT_ZERO};
    Rat lead_in = course.always ? RAT_ZERO : rat_max(course.from, RAT_ZERO);
    return tightened(*query, pattern, (Repeat){course.kind, lead_in, course.period});
}
