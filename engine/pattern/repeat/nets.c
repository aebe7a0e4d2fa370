// The courses of the nodes that read a net.
#include "engine/pattern/nodes/nets.h"

#include "engine/pattern/repeat/survey.h"

static Course of_repeat(Repeat repeat, bool is_signal) {
    if (repeat.kind == REPEAT_UNKNOWN)
        return COURSE_UNKNOWN;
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
    return course_checked(course);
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
                     ? COURSE_UNKNOWN
                     : course_together(course, course_of(survey, value));
        survey->scan.depth -= (node_traits(value) & TRAIT_NET) != 0;
    }
    return course;
}

Course course_of_net(Survey *survey, const Object *node) {
    Run *run = net_run(&survey->scan, node);
    if (!run)
        return COURSE_SILENT;
    if (node->op == NODE_ACTIVE || node->op == NODE_PROGRESS)
        return course_shifted(of_run(survey, node, run, true),
                              value_rat(net_fact(node->items[0], NET_DELAY_MAX)));
    if (node_types[node->op]->traits & TRAIT_SIGNAL) {
        uint32_t place = (uint32_t)node->items[2].num;
        if (place >= run_net(run)->place_count)
            return COURSE_SILENT;
        Course course = of_repeat(run_count_repeat(run, place, survey->scan.budget), true);
        // A ramp also depends on the change before.
        return node->op == NODE_RAMP ? course_shifted(course, course.period) : course;
    }
    Course course = of_run(survey, node, run, false);
    bool is_free = node->count > 1 && node->items[1].num == CARRY_FREE;
    return is_free ? with_carried(survey, node, run, course) : course;
}
