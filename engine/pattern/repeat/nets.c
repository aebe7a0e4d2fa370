// The periodicities of the nodes that read a net.
#include "engine/pattern/nodes/nets.h"

#include "engine/pattern/repeat/inference.h"

static Periodicity of_repeat(Repeat repeat, bool is_signal) {
    if (repeat.kind == REPEAT_UNKNOWN)
        return PERIODICITY_UNKNOWN;
    return (Periodicity){is_signal ? REPEAT_LOOPS : repeat.kind, false, repeat.lead_in,
                         repeat.kind == REPEAT_LOOPS ? repeat.period : RAT_ZERO};
}

static FiringList firings_in(Inference *inference, Run *run, Span span) {
    if (!rat_valid(span.end))
        inference->scan.budget->steps_left = -1;
    if (inference->scan.budget->steps_left < 0)
        return (FiringList){0};
    return run_firings(run, span, inference->scan.query->arena, inference->scan.budget);
}

// The run's lead-in is that of its onsets. The pieces repeat only once the events that hang over
// from before have ended, and those that hang over the loop's end have had their like.
static Periodicity of_run(Inference *inference, const Object *node, Run *run, bool is_signal) {
    Periodicity timing = of_repeat(run_repeat(run, inference->scan.budget), is_signal);
    Rat start = timing.from;
    for (int period = 0; timing.period.num > 0 && period < 2; period++) {
        Rat behind = period ? timing.period : RAT_ZERO, edge = rat_add(start, behind);
        FiringList firings = firings_in(inference, run, (Span){edge, edge});
        for (size_t i = 0; i < firings.count; i++)
            if (rat_less(firings.items[i].span.begin, edge) &&
                !value_is_black(net_firing_value(node, run_net(run), &firings.items[i])))
                timing.from = rat_max(timing.from, rat_sub(firings.items[i].span.end, behind));
    }
    return periodicity_checked(timing);
}

// Patterns that run in absolute time add their own periods.
static Periodicity with_carried(Inference *inference, const Object *node, Run *run,
                                Periodicity timing) {
    if (timing.kind != REPEAT_LOOPS)
        return timing;
    FiringList firings =
        firings_in(inference, run, (Span){timing.from, rat_add(timing.from, timing.period)});
    Value last = BLACK;
    for (size_t i = 0; i < firings.count && timing.kind != REPEAT_UNKNOWN; i++) {
        Value value = net_firing_value(node, run_net(run), &firings.items[i]);
        if (!value_is(value, VALUE_PATTERN) || value.object == last.object)
            continue;
        last = value;
        // A pattern that reads a net may be this very one.
        timing = node_traits(value) & TRAIT_NET && inference->scan.depth++ > 0
                     ? PERIODICITY_UNKNOWN
                     : periodicity_together(timing, periodicity_of(inference, value));
        inference->scan.depth -= (node_traits(value) & TRAIT_NET) != 0;
    }
    return timing;
}

Periodicity period_of_net(Inference *inference, NodeVisit visit) {
    const Object *node = visit.node;
    Run *run = net_run(&inference->scan, node);
    if (!run)
        return PERIODICITY_SILENT;
    if (node->op == NODE_ACTIVE || node->op == NODE_PROGRESS)
        return periodicity_shifted(of_run(inference, node, run, true),
                                   value_rat(net_fact(node->items[0], NET_DELAY_MAX)));
    if (node_types[node->op]->traits & TRAIT_SIGNAL) {
        uint32_t place = (uint32_t)node->items[2].num;
        if (place >= run_net(run)->place_count)
            return PERIODICITY_SILENT;
        Periodicity timing = of_repeat(run_count_repeat(run, place, inference->scan.budget), true);
        // A ramp also depends on the change before.
        return node->op == NODE_RAMP ? periodicity_shifted(timing, timing.period) : timing;
    }
    Periodicity timing = of_run(inference, node, run, false);
    bool is_free = node->count > 1 && node->items[1].num == CARRY_FREE;
    return is_free ? with_carried(inference, node, run, timing) : timing;
}
