// Nodes that choose, by time or by another pattern, what is heard.
#include "engine/pattern/control_list.h"
#include "engine/pattern/repeat/inference.h"

// Items: the plain pattern, the condition, the changed pattern.
static void scan_when(Scan *scan, NodeVisit visit) {
    scan_pattern(scan, visit.items[truth_of(visit.items[1]) ? 2 : 0], visit.view);
}
NODE_TYPE(WHEN, "when", "sjs", period_of_sources, .scan = scan_when);

// Items: plain, n, changed, and which cycle of the n it is.
static void scan_every(Scan *scan, NodeVisit visit) {
    int64_t period = rat_floor(value_rat(visit.items[1]));
    int64_t turn = period > 0 ? floor_mod(visit.items[3].num, period) : 0;
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        bool changed = period > 0 && floor_mod(cycles.index, period) == turn;
        scan_pattern(scan, visit.items[changed ? 2 : 0], &cycles.view);
    }
}
static Periodicity period_every(Inference *inference, NodeVisit visit) {
    Periodicity sources = period_of_sources(inference, visit);
    return sources.kind == REPEAT_LOOPS
               ? periodicity_together(sources, periodicity_looping(period_count(visit)))
               : sources;
}
NODE_TYPE(EVERY, "every", "snsc", period_every, .scan = scan_every);

// Items: plain, n, from, changed.
static void scan_whenmod(Scan *scan, NodeVisit visit) {
    Rat period = value_rat(visit.items[1]), from = value_rat(visit.items[2]);
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        Rat turn = period.num > 0 ? rat_mod(rat_int(cycles.index), period) : RAT_ZERO;
        bool changed = period.num > 0 && !rat_less(turn, from);
        if (rat_valid(turn) || scan_overflow(scan, visit.node))
            scan_pattern(scan, visit.items[changed ? 3 : 0], &cycles.view);
    }
}
static Periodicity period_whenmod(Inference *inference, NodeVisit visit) {
    return periodicity_by_cycles(period_of_sources(inference, visit),
                                 rat_int(MAX_OF(visit.items[1].num, 1)));
}
NODE_TYPE(WHENMOD, "whenmod", "snns", period_whenmod, .scan = scan_whenmod);

// The events that start within `stretch` of their cycle, or those that do not.
static void scan_starting(Scan *scan, Value pattern, const ScanView *view, Span stretch,
                          bool inside) {
    size_t kept = scan->count;
    scan_pattern(scan, pattern, view);
    budget_spend(scan->budget, (int64_t)(scan->count - kept));
    for (size_t i = kept; i < scan->count; i++) {
        Rat onset = frame_own_time(view->frame, view_onset(view, &scan->events[i]));
        if (!rat_valid(onset)) {
            scan_overflow(scan, pattern.object);
            continue;
        }
        Rat position = {floor_mod(onset.num, onset.den), onset.den};
        if ((!rat_less(position, stretch.begin) && rat_less(position, stretch.end)) == inside)
            scan->events[kept++] = scan->events[i];
    }
    scan->count = kept;
}

// Items: plain, from, to, changed.
static void scan_within(Scan *scan, NodeVisit visit) {
    Span stretch = {value_rat(visit.items[1]), value_rat(visit.items[2])};
    scan_starting(scan, visit.items[0], visit.view, stretch, false);
    scan_starting(scan, visit.items[3], visit.view, stretch, true);
}
NODE_TYPE(WITHIN, "within", "snns", period_by_cycle, .scan = scan_within, .traits = TRAIT_SMOOTH);

// Items: plain, n, changed, and whether the turn moves backwards.
static void scan_chunk(Scan *scan, NodeVisit visit) {
    int64_t count = scan_parts(scan, visit.node, visit.items[1]);
    if (count == 0) {
        scan_pattern(scan, visit.items[0], visit.view);
        return;
    }
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        int64_t turn = floor_mod(cycles.index, count);
        if (visit.items[3].num)
            turn = count - 1 - turn;
        ScanView view = cycles.view;
        view.frame =
            frame_within(cycles.grid, (Wide)cycles.index - floor_div(cycles.index, count), 1, 1);
        Span stretch = {{turn, count}, {turn + 1, count}};
        scan_starting(scan, visit.items[0], &view, stretch, false);
        scan_starting(scan, visit.items[2], &view, stretch, true);
    }
}
NODE_TYPE(CHUNK, "chunk", "snsc", period_of_repeats, .scan = scan_chunk, .traits = TRAIT_SMOOTH);

static bool same_setting(Value a, Value b) {
    return value_is_numeric(a) && value_is_numeric(b) ? value_double(a) == value_double(b)
                                                      : value_compare(a, b) == 0;
}

static bool has_all(const Controls *controls, const Controls *wanted) {
    for (const Controls *cell = wanted; cell; cell = cell->older) {
        const Controls *own = controls_find(controls, cell->key);
        if (!own || !same_setting(own->value, controls_find(wanted, cell->key)->value))
            return false;
    }
    return true;
}

// Whether it has all the controls of some layer of `tests`, as they are where it starts.
static bool matches(Scan *scan, const ScanView *view, Event event, Value tests) {
    Rat onset = view_onset(view, &event);
    ScanView point = {view->frame, {onset, onset}, true, view->frame.step < 0, false};
    const Controls *controls = controls_of(scan, event.value);
    size_t first = scan_pieces(scan, tests, &point);
    bool found = false;
    for (size_t i = first; i < scan->count && !found; i++)
        found = has_all(controls, controls_of(scan, scan->events[i].value));
    scan->count = first;
    return found;
}

// Items: source, tests, and whether the events that match are the ones kept.
static void scan_matching(Scan *scan, NodeVisit visit) {
    size_t kept = scan->count;
    scan_pattern(scan, visit.items[0], visit.view);
    for (size_t i = kept, end = scan->count; i < end && budget_spend(scan->budget, 1); i++)
        if (matches(scan, visit.view, scan->events[i], visit.items[1]) == (bool)visit.items[2].num)
            scan->events[kept++] = scan->events[i];
    scan->count = kept;
}
static Periodicity period_matching(Inference *inference, NodeVisit visit) {
    Periodicity source = periodicity_of(inference, visit.items[0]);
    if (source.kind != REPEAT_LOOPS)
        return source;
    Periodicity tests = periodicity_of(inference, visit.items[1]);
    return periodicity_together(source,
                                periodicity_as_held(inference, visit.items[0], source, tests));
}
NODE_TYPE(MATCHING, "matching", "spc", period_matching, .scan = scan_matching);

static bool change_mask(Scan *scan, const NodeVisit *visit, Event *event) {
    (void)scan, (void)event;
    return truth_of(visit->items[1]);
}
NODE_TYPE(MASK, "mask", "sa", period_of_change, .change = change_mask);

// Items: the rhythm, the values.
static bool change_struct(Scan *scan, const NodeVisit *visit, Event *event) {
    (void)scan;
    bool sounds = truth_of(event->value);
    event->value = visit->items[1];
    return sounds;
}
NODE_TYPE(STRUCT, "structure", "rw", period_of_change, .change = change_struct);
