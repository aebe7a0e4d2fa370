// A net's state as signals. Those that read a place have its name and index as items 1 and 2.
#include "engine/pattern/nodes/nets.h"
#include "engine/pattern/repeat/inference.h"

enum { NET_SIGNAL = TRAIT_SIGNAL | TRAIT_LIVE | TRAIT_NET };

static CountSteps counts_of(Scan *scan, NodeVisit visit, Run *run, Span own) {
    uint32_t place = (uint32_t)visit.items[2].num;
    if (!rat_valid(own.begin) || !rat_valid(own.end))
        scan_overflow(scan, visit.node);
    else if (place < run_net(run)->place_count)
        return run_counts(run, place, own, scan->query->arena, scan->budget);
    return (CountSteps){0};
}

// `own` may be a point only if the view is.
static void emit_stretch(Scan *scan, NodeVisit visit, Span own, Value value) {
    ScanView view = *visit.view;
    Span placed;
    if (!rat_less(own.begin, own.end) ||
        (net_place_span(scan, visit, own, &placed) && view_narrow(&view, placed)))
        scan_emit_signal(scan, &view, value, visit.node->at);
}

static Value count_value(NodeVisit visit, int64_t count) {
    if (visit.node->op == NODE_TOKENS)
        return value_int(count);
    return value_int(!rat_less(rat_int(count), value_rat(visit.items[3])));
}

static void scan_count(Scan *scan, NodeVisit visit) {
    Run *run = visit.view->onsets ? NULL : net_run(scan, visit.node);
    Span own;
    if (!run || !net_span(scan, visit, run, &own))
        return;
    CountSteps steps = counts_of(scan, visit, run, own);
    for (size_t i = 0, next = 1; i < steps.count && budget_spend(scan->budget, 1); i = next++) {
        Value value = count_value(visit, steps.items[i].count);
        while (next < steps.count &&
               value_equal(count_value(visit, steps.items[next].count), value))
            next++;
        Rat end = next < steps.count ? steps.items[next].from : own.end;
        emit_stretch(scan, visit, (Span){steps.items[i].from, end}, value);
    }
}
NODE_TYPE(TOKENS, "signal", "ccc", period_of_net, .scan = scan_count, .traits = NET_SIGNAL);
NODE_TYPE(GATE, "gate", "cccn", period_of_net, .scan = scan_count, .traits = NET_SIGNAL);

// Items: the source and a gate. Each time that the gate opens, the source starts from its cycle 0.
static void scan_during(Scan *scan, NodeVisit visit) {
    NodeVisit gate = {visit.items[1].object, visit.items[1].object->items, visit.view};
    Run *run = net_run(scan, gate.node);
    Span own, placed;
    if (!run || !net_span(scan, gate, run, &own))
        return;
    CountSteps steps = counts_of(scan, gate, run, own);
    for (size_t i = 0, next = 1; i < steps.count && budget_spend(scan->budget, 1); i = next++) {
        if (count_value(gate, steps.items[i].count).num == 0)
            continue;
        while (next < steps.count && count_value(gate, steps.items[next].count).num != 0)
            next++;
        Span open = {steps.items[i].from, next < steps.count ? steps.items[next].from : own.end};
        ScanView view = *visit.view;
        if (rat_less(open.begin, open.end) &&
            !(net_place_span(scan, gate, open, &placed) && view_narrow(&view, placed)))
            continue;
        Rat top = i > 0 ? open.begin
                        : run_marked_since(run, (uint32_t)gate.items[2].num,
                                           rat_ceil(value_rat(gate.items[3])), open.begin,
                                           scan->query->arena, scan->budget);
        scan_framed(scan, visit.items[0], &view, frame_placed(view.frame, top, RAT_ONE));
    }
}

// The gate may open for good, as late as a period after it has begun to repeat.
static Periodicity period_during(Inference *inference, NodeVisit visit) {
    Periodicity gate = periodicity_of(inference, visit.items[1]);
    Periodicity source = periodicity_of(inference, visit.items[0]);
    Periodicity both = periodicity_together(gate, source);
    both.always = false;
    both.from =
        rat_add(rat_add(rat_max(gate.from, RAT_ZERO), gate.period), rat_max(source.from, RAT_ZERO));
    return periodicity_checked(both);
}
NODE_TYPE(DURING, "during", "sp", period_during, .scan = scan_during);

// Both searches double their reach, so that they cost about as much as the distance to the change.

// The first change after `time` and less than RAMP_CYCLES_MAX from it; `from` is invalid if none.
static CountStep change_after(Scan *scan, NodeVisit visit, Run *run, Rat time, int64_t *count) {
    Rat limit = rat_int(RAMP_CYCLES_MAX);
    for (Rat reach = run_net(run)->rules.grid; rat_valid(reach);) {
        reach = rat_min(rat_add(reach, reach), limit);
        CountSteps steps = counts_of(scan, visit, run, (Span){time, rat_add(time, reach)});
        if (steps.count > 0)
            *count = steps.items[0].count;
        if (steps.count > 1)
            return steps.items[1];
        if (steps.count == 0 || rat_equal(reach, limit))
            break;
    }
    return (CountStep){RAT_INVALID, 0};
}

// The last change before `next`, or `earliest` if there is none since then.
static Rat change_before(Scan *scan, NodeVisit visit, Run *run, Rat next, Rat earliest) {
    for (Rat reach = run_net(run)->rules.grid; rat_valid(reach);) {
        reach = rat_add(reach, reach);
        Rat from = rat_max(rat_sub(next, reach), earliest);
        CountSteps steps = counts_of(scan, visit, run, (Span){from, next});
        if (steps.count > 1)
            return steps.items[steps.count - 1].from;
        if (steps.count == 0 || rat_equal(from, earliest))
            break;
    }
    return earliest;
}

// Item 3 says whether it eases in and out.
static void scan_ramp(Scan *scan, NodeVisit visit) {
    Run *run = visit.view->onsets ? NULL : net_run(scan, visit.node);
    if (!run)
        return;
    Rat time = frame_own_time(visit.view->frame, visit.view->window.begin);
    int64_t count = -1;
    CountStep next = change_after(scan, visit, run, time, &count);
    if (count < 0)
        return;
    Value value = value_int(count);
    if (rat_valid(next.from) && time.num > 0) {
        Rat earliest = rat_max(rat_sub(next.from, rat_int(RAMP_CYCLES_MAX)), RAT_ZERO);
        Rat from = change_before(scan, visit, run, next.from, earliest);
        Rat share = rat_div(rat_sub(time, from), rat_sub(next.from, from));
        if (!rat_valid(share)) {
            scan_overflow(scan, visit.node);
            return;
        }
        double along = rat_to_double(share);
        if (visit.items[3].num)
            along = along * along * (3 - 2 * along);
        value = value_real((double)count + along * (double)(next.count - count));
    }
    scan_emit_signal(scan, visit.view, value, visit.node->at);
}
NODE_TYPE(RAMP, "signal", "cccc", period_of_net, .scan = scan_ramp,
          .traits = NET_SIGNAL | TRAIT_SMOOTH);

static int compare_begins(const void *a, const void *b) {
    return rat_compare(((const Span *)a)->begin, ((const Span *)b)->begin);
}

// When the heard transitions run, in and near `own`, by start. A delay moves only their sound.
static size_t running_spans(Scan *scan, NodeVisit visit, Run *run, Span own, Span **spans) {
    Rat reach = value_rat(net_fact(visit.items[0], NET_DELAY_MAX));
    if (reach.num > 0) {
        Rat margin = rat_add(reach, run_net(run)->rules.grid);
        own = (Span){rat_sub(own.begin, margin), rat_add(own.end, margin)};
    }
    if (!rat_valid(own.begin) || !rat_valid(own.end))
        return scan_overflow(scan, visit.node);
    FiringList firings = run_audible_firings(run, net_value_audible(visit.items[0]), own,
                                             scan->query->arena, scan->budget);
    *spans = scan_take(scan, firings.count * sizeof **spans);
    size_t count = 0;
    for (size_t i = 0; i < firings.count; i++) {
        const Firing *firing = &firings.items[i];
        Rat end = rat_add(firing->at, rat_sub(firing->span.end, firing->span.begin));
        if (rat_valid(end) || scan_overflow(scan, visit.node))
            (*spans)[count++] = (Span){firing->at, end};
    }
    qsort(*spans, count, sizeof **spans, compare_begins);
    return count;
}

// The last to start of those that run at the start of the view's window, or NULL.
static const Span *running_at(Scan *scan, NodeVisit visit, Run *run, Rat time) {
    bool looks_back = view_looks_back(visit.view);
    Span *spans = NULL, own = {looks_back ? rat_sub(time, run_net(run)->rules.grid) : time, time};
    ScanView instant = {.window = {time, time}, .point = true, .before = looks_back};
    for (size_t i = running_spans(scan, visit, run, own, &spans); i > 0; i--)
        if (view_narrow(&instant, spans[i - 1]))
            return &spans[i - 1];
    return NULL;
}

static void scan_active(Scan *scan, NodeVisit visit) {
    Run *run = visit.view->onsets ? NULL : net_run(scan, visit.node);
    Span own, *spans = NULL;
    if (!run || !net_span(scan, visit, run, &own))
        return;
    if (visit.view->point) {
        scan_emit_signal(scan, visit.view, value_int(running_at(scan, visit, run, own.end) != NULL),
                         visit.node->at);
        return;
    }
    size_t count = running_spans(scan, visit, run, own, &spans);
    Rat reached = own.begin;
    for (size_t i = 0; i <= count; i++) {
        Span span = i < count ? spans[i] : (Span){own.end, own.end};
        Rat edges[] = {rat_min(span.begin, own.end), rat_min(span.end, own.end)};
        for (int active = 0; active < 2; active++) {
            if (rat_less(reached, edges[active]))
                emit_stretch(scan, visit, (Span){reached, edges[active]}, value_int(active));
            reached = rat_max(reached, edges[active]);
        }
    }
}
NODE_TYPE(ACTIVE, "active", "c", period_of_net, .scan = scan_active, .traits = NET_SIGNAL);

static void scan_progress(Scan *scan, NodeVisit visit) {
    Run *run = visit.view->onsets ? NULL : net_run(scan, visit.node);
    if (!run)
        return;
    Rat time = frame_own_time(visit.view->frame, visit.view->window.begin);
    const Span *span = running_at(scan, visit, run, time);
    Rat share =
        span ? rat_div(rat_sub(time, span->begin), rat_sub(span->end, span->begin)) : RAT_ZERO;
    if (rat_valid(share) || scan_overflow(scan, visit.node))
        scan_emit_signal(scan, visit.view, value_number(share), visit.node->at);
}
NODE_TYPE(PROGRESS, "progress", "c", period_of_net, .scan = scan_progress,
          .traits = NET_SIGNAL | TRAIT_SMOOTH);
