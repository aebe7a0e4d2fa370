// Works out from a pattern's structure when it starts to repeat, and how often.
#include "engine/base/key_set.h"
#include "engine/pattern/nodes/nets.h"
#include "engine/pattern/nodes/structure.h"

// From `from` on, or at all times, every piece of every event comes again each `period`; a period
// of zero means that nothing changes. If it ENDS there are no pieces at all from then on.
typedef struct {
    RepeatKind kind;
    bool always;
    Rat from, period;
} Course;

#define UNKNOWN ((Course){REPEAT_UNKNOWN, false, {0, 1}, {0, 1}})
#define SILENT ((Course){REPEAT_ENDS, true, {0, 1}, {0, 1}})

typedef struct {
    Scan scan;
    KeySet seen; // large nodes, which are often shared, and whose courses are in `known`
    VEC(Course) known;
} Survey;

static Course course_of(Survey *survey, Value pattern);

static Course looping(Rat period) {
    return (Course){REPEAT_LOOPS, true, RAT_ZERO, period};
}

static Course checked(Course course) {
    return rat_valid(course.from) && rat_valid(course.period) ? course : UNKNOWN;
}

static Course together(Course a, Course b) {
    if (a.kind == REPEAT_UNKNOWN || b.kind == REPEAT_UNKNOWN)
        return UNKNOWN;
    return checked((Course){a.kind == REPEAT_ENDS ? b.kind : a.kind, a.always && b.always,
                            a.always   ? b.from
                            : b.always ? a.from
                                       : rat_max(a.from, b.from),
                            a.period.num == 0   ? b.period
                            : b.period.num == 0 ? a.period
                                                : rat_lcm(a.period, b.period)});
}

// For what sounds only where both do.
static Course both(Course a, Course b) {
    if (a.kind == REPEAT_ENDS && b.kind == REPEAT_ENDS)
        return a.always || (!b.always && rat_less(a.from, b.from)) ? a : b;
    return a.kind == REPEAT_ENDS ? a : b.kind == REPEAT_ENDS ? b : together(a, b);
}

static Course shifted(Course course, Rat by) {
    course.from = rat_add(course.from, by);
    return checked(course);
}

static Course stretched(Course course, Rat by) {
    course.from = rat_mul(course.from, by);
    course.period = rat_mul(course.period, by);
    return checked(course);
}

// For what is done to each cycle, or to each `cycles` of them.
static Course by_cycles(Course course, Rat cycles) {
    if (course.kind == REPEAT_UNKNOWN)
        return course;
    course.from = rat_int(rat_ceil(course.from));
    return course.kind == REPEAT_ENDS ? course : together(course, looping(cycles));
}

static Course by_cycle(Course course) {
    return by_cycles(course, RAT_ONE);
}

static Course at_speed(Course course, Rat speed) {
    if (speed.num == 0)
        return SILENT;
    course = stretched(course, (Rat){speed.den, llabs(speed.num)});
    return speed.num < 0 ? by_cycle(course) : course;
}

static Course zoomed(Course course, Rat from) {
    return by_cycle(shifted(course, rat_negate(from)));
}

static Course of_sources(Survey *survey, const Object *node) {
    Course course = SILENT;
    for (uint32_t i = 0; i < node->count && course.kind != REPEAT_UNKNOWN; i++)
        if (node_role(node_types[node->op], i) == ROLE_SOURCE)
            course = together(course, course_of(survey, node->items[i]));
    return course;
}

// The pieces of a pattern over `span`, which may be a point. They stay until the list is reset.
static size_t pieces_in(Survey *survey, Value pattern, Span span) {
    View view = {FRAME_IDENTITY, span, .point = !rat_less(span.begin, span.end)};
    if (!rat_valid(span.end))
        survey->scan.budget->steps_left = -1;
    return scan_pieces(&survey->scan, pattern, &view);
}

// What an event read as it began lasts as long as the event does.
static Course after_held_events(Survey *survey, Value source, Course course) {
    if (course.always || course.kind == REPEAT_UNKNOWN)
        return course;
    size_t first = pieces_in(survey, source, (Span){course.from, course.from});
    Rat start = course.from;
    for (size_t i = first; i < survey->scan.count; i++)
        if (rat_less(survey->scan.events[i].whole.begin, start))
            course.from = rat_max(course.from, rat_reduced(survey->scan.events[i].whole.end));
    survey->scan.count = first;
    return course;
}

static Course of_change(Survey *survey, const Object *node) {
    Course course = course_of(survey, node->items[0]);
    if (node_types[node->op]->traits & TRAIT_RANDOM)
        course = both(course, UNKNOWN);
    for (uint32_t i = 1; i < node->count; i++) {
        uint64_t traits = node_traits(node->items[i]);
        if (!value_is(node->items[i], VALUE_PATTERN) || (traits & TRAIT_CONSTANT))
            continue;
        Course argument = course_of(survey, node->items[i]);
        course =
            both(course, traits & TRAIT_SIGNAL ? after_held_events(survey, node->items[0], argument)
                                               : argument);
    }
    return course;
}

static Course of_repeat(Repeat repeat, bool is_signal) {
    if (repeat.kind == REPEAT_UNKNOWN)
        return UNKNOWN;
    return (Course){is_signal ? REPEAT_LOOPS : repeat.kind, false, repeat.lead_in,
                    repeat.kind == REPEAT_LOOPS ? repeat.period : RAT_ZERO};
}

static FiringList firings_in(Survey *survey, Run *run, Span span) {
    if (!rat_valid(span.end))
        survey->scan.budget->steps_left = -1;
    if (survey->scan.budget->steps_left < 0)
        return (FiringList){0};
    return run_firings(run, span, survey->scan.query->arena, survey->scan.budget);
}

// The run's lead-in is that of its onsets. The pieces repeat only once the events that hang over
// from before have ended, and those that hang over the loop's end have had their like.
static Course of_run(Survey *survey, const Object *node, Run *run, bool is_signal) {
    Course course = of_repeat(run_repeat(run, survey->scan.budget), is_signal);
    Rat start = course.from;
    for (int lap = 0; course.period.num > 0 && lap < 2; lap++) {
        Rat behind = lap ? course.period : RAT_ZERO, edge = rat_add(start, behind);
        FiringList firings = firings_in(survey, run, (Span){edge, edge});
        for (size_t i = 0; i < firings.count; i++)
            if (rat_less(firings.items[i].span.begin, edge) &&
                !value_is_black(net_firing_value(node, run_net(run), &firings.items[i])))
                course.from = rat_max(course.from, rat_sub(firings.items[i].span.end, behind));
    }
    return checked(course);
}

// Patterns that run in absolute time add their own periods.
static Course with_carried(Survey *survey, const Object *node, Run *run, Course course) {
    if (course.kind != REPEAT_LOOPS)
        return course;
    FiringList firings =
        firings_in(survey, run, (Span){course.from, rat_add(course.from, course.period)});
    Value last = BLACK;
    for (size_t i = 0; i < firings.count && course.kind != REPEAT_UNKNOWN; i++) {
        Value value = net_firing_value(node, run_net(run), &firings.items[i]);
        if (!value_is(value, VALUE_PATTERN) || value.object == last.object)
            continue;
        last = value;
        // A pattern that reads a net may be this very one.
        course = node_traits(value) & TRAIT_NET && survey->scan.depth++ > 0
                     ? UNKNOWN
                     : together(course, course_of(survey, value));
        survey->scan.depth -= (node_traits(value) & TRAIT_NET) != 0;
    }
    return course;
}

static Course of_net(Survey *survey, const Object *node) {
    Run *run = net_run(&survey->scan, node);
    if (!run)
        return SILENT;
    if (node->op == NODE_ACTIVE || node->op == NODE_PROGRESS)
        return shifted(of_run(survey, node, run, true),
                       value_rat(net_fact(node->items[0], NET_DELAY_MAX)));
    if (node_types[node->op]->traits & TRAIT_SIGNAL) {
        uint32_t place = (uint32_t)node->items[2].num;
        if (place >= run_net(run)->place_count)
            return SILENT;
        Course course = of_repeat(run_count_repeat(run, place, survey->scan.budget), true);
        // A ramp also depends on the change before.
        return node->op == NODE_RAMP ? shifted(course, course.period) : course;
    }
    Course course = of_run(survey, node, run, false);
    bool is_free = node->count > 1 && node->items[1].num == CARRY_FREE;
    return is_free ? with_carried(survey, node, run, course) : course;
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
        sources = after_held_events(survey, items[0], by_cycle(sources));
    return both(triggers, sources);
}

// For the nodes that have sources and an argument, which is `amount`.
static Course of_moved(const Object *node, const Value *items, Course course, Rat amount) {
    Rat whole = rat_int(MAX_OF(rat_floor(amount), 1));
    switch (node->op) {
    case NODE_FAST:
        return at_speed(course, amount);
    case NODE_SLOW:
        return at_speed(course, amount.num == 0 ? amount : rat_div(RAT_ONE, amount));
    case NODE_LATE:
        return shifted(course, amount);
    case NODE_EARLY:
        return shifted(course, rat_negate(amount));
    case NODE_ITER:
        return stretched(by_cycle(shifted(course, rat_int(items[2].num))), whole);
    case NODE_REPEAT_CYCLES:
    case NODE_CHUNK:
        return stretched(by_cycle(course), whole);
    case NODE_ZOOM:
        return zoomed(course, amount);
    case NODE_LINGER:
        return amount.num == 0
                   ? SILENT
                   : stretched(zoomed(course, amount.num < 0 ? rat_add(RAT_ONE, amount) : RAT_ZERO),
                               (Rat){llabs(amount.num), amount.den});
    case NODE_EUCLID:
        return shifted(by_cycle(course), rat_make(-rat_floor(value_rat(items[3])),
                                                  MAX_OF(MAX_OF(llabs(rat_floor(amount)), 1),
                                                         rat_floor(value_rat(items[2])))));
    case NODE_EVERY:
        return course.kind == REPEAT_LOOPS ? together(course, looping(whole)) : course;
    case NODE_WHENMOD:
        return by_cycles(course, rat_int(MAX_OF(amount.num, 1)));
    case NODE_ECHO:
        return together(course,
                        shifted(course, rat_mul(rat_sub(whole, RAT_ONE), value_rat(items[2]))));
    case NODE_SHUFFLE:
        return both(by_cycle(course), UNKNOWN);
    case NODE_COMPRESS:
    case NODE_STRIATE:
    case NODE_WITHIN:
        return by_cycle(course);
    default:
        return course;
    }
}

// With every joined argument a plain value.
static Course of_resolved(Survey *survey, const Object *node, const Value *items) {
    switch (node->op) {
    case NODE_PURE:
    case NODE_COUNT_UP:
    case NODE_WAVE:
        return looping(RAT_ONE);
    case NODE_VARIABLE:
        return looping(RAT_ZERO);
    case NODE_KNOB:
        return survey->scan.query->knobs ? UNKNOWN : looping(RAT_ZERO);
    case NODE_RAND:
    case NODE_PERLIN:
        return UNKNOWN;
    case NODE_CHOOSE:
    case NODE_CHOOSE_CYCLES:
        return both(of_sources(survey, node), UNKNOWN);
    case NODE_RIBBON:
        return items[2].num > 0 ? looping(value_rat(items[2])) : SILENT;
    case NODE_BIND:
        return of_bind(survey, items);
    case NODE_WHEN:
        return of_sources(survey, node);
    case NODE_PICK:
    case NODE_RESTART:
    case NODE_BITE:
        return of_triggered(survey, node, items);
    case NODE_SEQUENCE:
    case NODE_REV:
        return by_cycle(of_sources(survey, node));
    case NODE_PALINDROME:
        return stretched(by_cycle(of_sources(survey, node)), rat_int(2));
    default:
        break;
    }
    if (node_types[node->op]->traits & TRAIT_NET)
        return of_net(survey, node);
    Course course = of_sources(survey, node);
    bool has_amount = node_role(node_types[node->op], 1) == ROLE_JOINED_NUMBER;
    return has_amount ? of_moved(node, items, course, value_rat(items[1])) : course;
}

// Takes in every value that each patterned argument from `item` on has in its own loop.
static Course of_joined(Survey *survey, const Object *node, Value *items, size_t item) {
    item = node_next_joined(node, item);
    if (item == node->count)
        return of_resolved(survey, node, items);
    Course argument = course_of(survey, node->items[item]), course = SILENT;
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
            course = together(course, of_joined(survey, node, items, item + 1));
    }
    key_set_free(&tried);
    scan->count = first;
    return course.kind == REPEAT_ENDS
               ? together(course, (Course){REPEAT_ENDS, argument.always, argument.from, RAT_ZERO})
               : together(course, argument);
}

static Course course_of(Survey *survey, Value pattern) {
    enum { SMALL_SIZE = 32, STEPS_PER_NODE = 8 };
    const Object *node = pattern.object;
    if (!budget_spend(survey->scan.budget, STEPS_PER_NODE))
        return UNKNOWN;
    uint32_t index = NO_INDEX;
    if (node->size > SMALL_SIZE && !survey->scan.bound) {
        index = key_set_add(&survey->seen, &pattern, sizeof pattern);
        if (index < survey->known.count)
            return survey->known.items[index];
        VEC_PUSH(survey->known, UNKNOWN);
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
        course = together(course, looping(RAT_ONE));
    if (course.kind == REPEAT_UNKNOWN || query->budget->steps_left < 0)
        return (Repeat){REPEAT_UNKNOWN, RAT_ZERO, RAT_ZERO};
    Rat lead_in = course.always ? RAT_ZERO : rat_max(course.from, RAT_ZERO);
    return tightened(*query, pattern, (Repeat){course.kind, lead_in, course.period});
}
