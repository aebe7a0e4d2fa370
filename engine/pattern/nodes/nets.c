// A net's firings as events.
#include "engine/pattern/nodes/nets.h"
#include "engine/pattern/repeat/inference.h"

Run *net_run(Scan *scan, const Object *node) {
    uint32_t index = net_value_index(node->items[0]);
    Run *run = index < scan->query->run_count ? scan->query->runs[index] : NULL;
    bool needs_colour = node->op == NODE_UNFOLD || node->op == NODE_COLOURS;
    return run && (!needs_colour || run_net(run)->coloured) ? run : NULL;
}

bool net_span(Scan *scan, NodeVisit visit, const Run *run, Span *own) {
    const ScanView *view = visit.view;
    Rat from = frame_own_time(view->frame, view->window.begin);
    Rat to = view->point ? from : frame_own_time(view->frame, view->window.end);
    *own = view->frame.step < 0 ? (Span){to, from} : (Span){from, to};
    if (view->point && view_looks_back(view))
        own->begin = rat_sub(own->end, run_net(run)->rules.grid);
    return (rat_valid(own->begin) && rat_valid(own->end)) || scan_overflow(scan, visit.node);
}

bool net_place_span(Scan *scan, NodeVisit visit, Span own, Span *placed) {
    *placed = frame_span(visit.view->frame, own);
    return (rat_valid(placed->begin) && rat_valid(placed->end)) || scan_overflow(scan, visit.node);
}

Value net_firing_value(const Object *node, const Net *net, const Firing *firing) {
    if (!net_value_hears(node->items[0], firing->transition))
        return BLACK;
    switch (node->op) {
    case NODE_EMITS:
        return firing->emit;
    case NODE_UNFOLD:
        return firing->pattern;
    case NODE_COLOURS:
        return firing->colour;
    default:
        return net->transitions[firing->transition].name_value;
    }
}

static void play_carried(Scan *scan, NodeVisit visit, Value pattern, Span own, Span whole) {
    enum { NESTING_MAX = 2 * VALUE_DEPTH_MAX }; // what the stack of any thread can hold
    unsigned depth = pattern.object->depth + 4U;
    if (scan->depth + depth > NESTING_MAX) {
        failure_set(&scan->budget->failure, visit.node->at,
                    "nets play each other's patterns deeper than the limit of %d", NESTING_MAX);
        return;
    }
    Carry carry = (Carry)visit.items[1].num;
    Frame frame = visit.view->frame;
    if (carry == CARRY_SQUEEZE ||
        (carry == CARRY_FIT && rat_less(rat_sub(own.end, own.begin), RAT_ONE)))
        frame = frame_over(whole, frame);
    else if (carry != CARRY_FREE)
        frame = frame_placed(frame, own.begin, RAT_ONE);
    scan->depth += depth;
    scan_cut(scan, pattern, visit.view, frame, whole, false);
    scan->depth -= depth;
}

static void scan_firings(Scan *scan, NodeVisit visit) {
    Run *run = net_run(scan, visit.node);
    Span own;
    if (!run || !net_span(scan, visit, run, &own))
        return;
    const Net *net = run_net(run);
    bool plays_patterns = visit.node->op == NODE_EMITS || visit.node->op == NODE_UNFOLD;
    FiringList firings = run_audible_firings(run, net_value_audible(visit.items[0]), own,
                                             scan->query->arena, scan->budget);
    for (size_t i = 0; i < firings.count && budget_spend(scan->budget, 1); i++) {
        const Firing *firing = &firings.items[i];
        Value value = net_firing_value(visit.node, net, firing);
        ScanView view = *visit.view;
        Span whole;
        if (value_is_black(value) || !net_place_span(scan, visit, firing->span, &whole) ||
            !view_narrow(&view, whole))
            continue;
        if (plays_patterns && value_is(value, VALUE_PATTERN))
            play_carried(scan, (NodeVisit){visit.node, visit.items, &view}, value, firing->span,
                         whole);
        else
            scan_emit(scan, &view, whole, value, net->transitions[firing->transition].at);
    }
}

// The second item, where there is one, is a Carry.
NODE_TYPE(EMITS, "emits", "cc", period_of_net, .scan = scan_firings, .traits = TRAIT_NET);
NODE_TYPE(UNFOLD, "unfold", "cc", period_of_net, .scan = scan_firings, .traits = TRAIT_NET);
NODE_TYPE(FIRINGS, "firings", "c", period_of_net, .scan = scan_firings, .traits = TRAIT_NET);
NODE_TYPE(COLOURS, "colours", "c", period_of_net, .scan = scan_firings, .traits = TRAIT_NET);
