// Nodes that move a pattern in time. Each one's first item is that pattern.
#include "engine/pattern/euclid.h"
#include "engine/pattern/repeat/inference.h"

// Mirrors each cycle of the source as it is when one of its own cycles lasts `length`.
static void scan_mirrored(Scan *scan, NodeVisit visit, Rat length) {
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        Frame mirror = frame_within(cycles.grid, 2 * (Wide)cycles.index + 1, -1, 1);
        scan_framed(scan, visit.items[0], &cycles.view,
                    frame_within(mirror, 0, length.num, length.den));
    }
}

static void scan_stretched(Scan *scan, NodeVisit visit, Rat length) {
    if (length.num > 0)
        scan_framed(scan, visit.items[0], visit.view,
                    frame_within(visit.view->frame, 0, length.num, length.den));
    else if (length.num < 0)
        scan_mirrored(scan, visit, rat_negate(length));
}

static void scan_fast(Scan *scan, NodeVisit visit) {
    Rat speed = value_rat(visit.items[1]);
    if (speed.num != 0)
        scan_stretched(scan, visit,
                       speed.num > 0 ? (Rat){speed.den, speed.num} : (Rat){-speed.den, -speed.num});
}
static Periodicity period_speed(Inference *inference, NodeVisit visit) {
    Rat amount = value_rat(visit.items[1]);
    bool is_slow = visit.node->op == NODE_SLOW && amount.num != 0;
    return periodicity_at_speed(period_of_sources(inference, visit),
                                is_slow ? rat_div(RAT_ONE, amount) : amount);
}
NODE_TYPE(FAST, "fast", "sn", period_speed, .scan = scan_fast);

static void scan_slow(Scan *scan, NodeVisit visit) {
    scan_stretched(scan, visit, value_rat(visit.items[1]));
}
NODE_TYPE(SLOW, "slow", "sn", period_speed, .scan = scan_slow);

static void scan_shifted(Scan *scan, NodeVisit visit) {
    Rat by = value_rat(visit.items[1]);
    scan_framed(scan, visit.items[0], visit.view,
                frame_within(visit.view->frame, visit.node->op == NODE_LATE ? by.num : -by.num,
                             by.den, by.den));
}
static Periodicity period_shift(Inference *inference, NodeVisit visit) {
    Rat by = value_rat(visit.items[1]);
    return periodicity_shifted(period_of_sources(inference, visit),
                               visit.node->op == NODE_LATE ? by : rat_negate(by));
}
NODE_TYPE(LATE, "late", "sn", period_shift, .scan = scan_shifted);
NODE_TYPE(EARLY, "early", "sn", period_shift, .scan = scan_shifted);

static void scan_rev(Scan *scan, NodeVisit visit) {
    scan_mirrored(scan, visit, RAT_ONE);
}
NODE_TYPE(REV, "rev", "s", period_by_cycle, .scan = scan_rev);

static void scan_palindrome(Scan *scan, NodeVisit visit) {
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        int64_t source = floor_div(cycles.index, 2);
        if (cycles.index % 2 == 0)
            scan_cycle_in_slot(scan, visit.items[0], &cycles, source);
        else
            scan_framed(scan, visit.items[0], &cycles.view,
                        frame_within(cycles.grid, (Wide)cycles.index + 1 + source, -1, 1));
    }
}
static Periodicity period_palindrome(Inference *inference, NodeVisit visit) {
    return periodicity_stretched(period_by_cycle(inference, visit), rat_int(2));
}
NODE_TYPE(PALINDROME, "palindrome", "s", period_palindrome, .scan = scan_palindrome);

// Plays each of the source's cycles `count` times, moved on by `direction`/`count` each time.
static void scan_repeated(Scan *scan, NodeVisit visit, int64_t direction) {
    int64_t count = MAX_OF(scan_parts(scan, visit.node, visit.items[1]), 1);
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        Wide behind = (Wide)cycles.index - floor_div(cycles.index, count);
        scan_framed(scan, visit.items[0], &cycles.view,
                    frame_within(cycles.grid,
                                 behind * count - direction * floor_mod(cycles.index, count), count,
                                 count));
    }
}

static void scan_iter(Scan *scan, NodeVisit visit) {
    scan_repeated(scan, visit, visit.items[2].num ? -1 : 1);
}
static Periodicity period_iter(Inference *inference, NodeVisit visit) {
    Periodicity source =
        periodicity_shifted(period_of_sources(inference, visit), rat_int(visit.items[2].num));
    return periodicity_stretched(periodicity_by_cycle(source), period_count(visit));
}
NODE_TYPE(ITER, "iter", "snc", period_iter, .scan = scan_iter);

static void scan_repeat_cycles(Scan *scan, NodeVisit visit) {
    scan_repeated(scan, visit, 0);
}
NODE_TYPE(REPEAT_CYCLES, "repeatCycles", "sn", period_of_repeats, .scan = scan_repeat_cycles);

// Fills each cycle of `grid` with `length` of the source's cycle of that number, from `from` on.
static void scan_zoomed(Scan *scan, NodeVisit visit, Frame grid, Rat from, Rat length) {
    Rat stretch = rat_div(RAT_ONE, length);
    for (Slots cycles = slots_on(scan, visit.node, visit.view, grid); slots_next(scan, &cycles);) {
        Rat cycle = rat_int(cycles.index);
        Rat start = rat_sub(cycle, rat_mul(rat_add(cycle, from), stretch));
        scan_framed(scan, visit.items[0], &cycles.view, frame_placed(grid, start, stretch));
    }
}

static void scan_zoom(Scan *scan, NodeVisit visit) {
    Rat from = value_rat(visit.items[1]), to = value_rat(visit.items[2]);
    if (rat_less(from, to))
        scan_zoomed(scan, visit, visit.view->frame, from, rat_sub(to, from));
}
static Periodicity period_zoom(Inference *inference, NodeVisit visit) {
    Rat from = value_rat(visit.items[1]);
    return periodicity_by_cycle(
        periodicity_shifted(period_of_sources(inference, visit), rat_negate(from)));
}
NODE_TYPE(ZOOM, "zoom", "snn", period_zoom, .scan = scan_zoom);

static void scan_linger(Scan *scan, NodeVisit visit) {
    Rat amount = value_rat(visit.items[1]), length = {llabs(amount.num), amount.den};
    if (amount.num != 0)
        scan_zoomed(scan, visit, frame_within(visit.view->frame, 0, length.num, length.den),
                    amount.num < 0 ? rat_add(RAT_ONE, amount) : RAT_ZERO, length);
}
static Periodicity period_linger(Inference *inference, NodeVisit visit) {
    Rat amount = value_rat(visit.items[1]), length = {llabs(amount.num), amount.den};
    Periodicity source = periodicity_shifted(period_of_sources(inference, visit),
                                             amount.num < 0 ? rat_sub(length, RAT_ONE) : RAT_ZERO);
    return amount.num == 0 ? PERIODICITY_SILENT
                           : periodicity_stretched(periodicity_by_cycle(source), length);
}
NODE_TYPE(LINGER, "linger", "sn", period_linger, .scan = scan_linger);

static void scan_compress(Scan *scan, NodeVisit visit) {
    Rat from = value_rat(visit.items[1]), to = value_rat(visit.items[2]);
    if (from.num < 0 || !rat_less(from, to) || rat_less(RAT_ONE, to))
        return;
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        Frame room =
            frame_placed(cycles.grid, rat_add(rat_int(cycles.index), from), rat_sub(to, from));
        Span span = frame_span(room, (Span){RAT_ZERO, RAT_ONE});
        if (!rat_valid(span.begin) || !rat_valid(span.end))
            scan_overflow(scan, visit.node);
        else if (view_narrow(&cycles.view, span))
            scan_framed(scan, visit.items[0], &cycles.view,
                        frame_within(room, -(Wide)cycles.index, 1, 1));
    }
}
NODE_TYPE(COMPRESS, "compress", "snn", period_by_cycle, .scan = scan_compress);

static void scan_ribbon(Scan *scan, NodeVisit visit) {
    Rat from = value_rat(visit.items[1]), length = value_rat(visit.items[2]);
    if (length.num <= 0)
        return;
    Frame frame = visit.view->frame, grid = frame_within(frame, 0, length.num, length.den);
    for (Slots loops = slots_on(scan, visit.node, visit.view, grid); slots_next(scan, &loops);)
        scan_framed(
            scan, visit.items[0], &loops.view,
            frame_placed(frame, rat_sub(rat_mul(rat_int(loops.index), length), from), RAT_ONE));
}
static Periodicity period_ribbon(Inference *inference, NodeVisit visit) {
    (void)inference;
    return visit.items[2].num > 0 ? periodicity_looping(value_rat(visit.items[2]))
                                  : PERIODICITY_SILENT;
}
NODE_TYPE(RIBBON, "ribbon", "snn", period_ribbon, .scan = scan_ribbon);

// Items: source, from, to. It plays the events that start between those times, and nothing else.
static void scan_play_for(Scan *scan, NodeVisit visit) {
    Span span =
        frame_span(visit.view->frame, (Span){value_rat(visit.items[1]), value_rat(visit.items[2])});
    ScanView view = *visit.view;
    size_t kept = scan->count;
    if (!rat_valid(span.begin) || !rat_valid(span.end))
        scan_overflow(scan, visit.node);
    else if (view_narrow(&view, span))
        scan_pattern(scan, visit.items[0], &view);
    for (size_t i = kept; i < scan->count; i++) {
        const Event *event = &scan->events[i];
        bool began_before = view.frame.step < 0 ? rat_less(span.end, event->whole.end)
                                                : rat_less(event->whole.begin, span.begin);
        if (!event_has_onset(event) || !began_before)
            scan->events[kept++] = *event;
    }
    scan->count = kept;
}
static Periodicity period_play_for(Inference *inference, NodeVisit visit) {
    (void)inference;
    return (Periodicity){REPEAT_ENDS, false, value_rat(visit.items[2]), RAT_ZERO};
}
NODE_TYPE(PLAY_FOR, "playFor", "scc", period_play_for, .scan = scan_play_for);

// Which steps sound, given the pulses and then the steps. Returns how many steps there are.
static int64_t find_hits(Scan *scan, const Object *node, const Value *numbers, bool **hits) {
    int64_t pulses = rat_floor(value_rat(numbers[0])), asked = scan_parts(scan, node, numbers[1]);
    int64_t steps = scan_parts(scan, node, value_int(MAX_OF(asked, llabs(pulses))));
    if (asked == 0 || steps == 0)
        return 0;
    *hits = scan_take(scan, (size_t)steps);
    euclid_fill(pulses, (size_t)steps, 0, *hits);
    return steps;
}

// Items: source, pulses, steps, rotation, and whether the other steps sound instead.
static void scan_euclid(Scan *scan, NodeVisit visit) {
    bool *hits = NULL;
    int64_t steps = find_hits(scan, visit.node, visit.items + 1, &hits);
    int64_t rotation = rat_floor(value_rat(visit.items[3]));
    if (steps == 0)
        return;
    Frame grid = frame_within(visit.view->frame, -(Wide)rotation, 1, steps);
    for (Slots slots = slots_on(scan, visit.node, visit.view, grid); slots_next(scan, &slots);)
        if (hits[floor_mod(slots.index, steps)] != (bool)visit.items[4].num)
            scan_cycle_in_slot(scan, visit.items[0], &slots, floor_div(slots.index, steps));
}
static Periodicity period_euclid(Inference *inference, NodeVisit visit) {
    int64_t pulses = llabs(rat_floor(value_rat(visit.items[1])));
    int64_t steps = MAX_OF(MAX_OF(pulses, 1), rat_floor(value_rat(visit.items[2])));
    return periodicity_shifted(period_by_cycle(inference, visit),
                               rat_make(-rat_floor(value_rat(visit.items[3])), steps));
}
NODE_TYPE(EUCLID, "euclid", "snnnc", period_euclid, .scan = scan_euclid);

// Items: pulses, steps. Each pulse is a 1 that lasts until the next.
static void scan_pulses(Scan *scan, NodeVisit visit) {
    bool *hits = NULL;
    int64_t steps = find_hits(scan, visit.node, visit.items, &hits);
    if (steps == 0 || !memchr(hits, true, (size_t)steps))
        return;
    Slots slots = slots_of(scan, visit, steps);
    if (slots.index >= slots.last ||
        !(slots_fit(slots.grid, (Wide)slots.first - steps, (Wide)slots.last + steps) ||
          scan_overflow(scan, visit.node)))
        return;
    int64_t from = slots.first;
    while (!hits[floor_mod(from, steps)])
        from--;
    for (int64_t to = from + 1; from <= slots.last && budget_spend(scan->budget, 1); to++) {
        if (!hits[floor_mod(to, steps)])
            continue;
        slots_select(&slots, from, to);
        scan_emit(scan, &slots.view, slots.whole, value_int(1), visit.node->at);
        from = to;
    }
}
NODE_TYPE(PULSES, "pulses", "nn", period_one_cycle, .scan = scan_pulses, .yields = YIELDS_OTHER);
