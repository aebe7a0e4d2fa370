// Nodes that cut samples into slices, by setting `begin`, `end` and `speed`.
#include "engine/pattern/control_list.h"
#include "engine/pattern/repeat/inference.h"

// Narrows the event to slices `first` up to `last`, of `count` in what it plays of its sample.
static void take_slices(Scan *scan, Event *event, double first, double last, int64_t count) {
    // As in Tidal, a `begin` counts only together with an `end`.
    Value begin = event_control(event, CONTROL_BEGIN, BLACK);
    Value end = event_control(event, CONTROL_END, BLACK);
    bool is_region = !value_is_black(begin) && !value_is_black(end);
    double from = is_region ? value_double(begin) : 0;
    double length = is_region ? value_double(end) - from : 1;
    event_set(scan, event, CONTROL_BEGIN, value_real(from + length * first / (double)count));
    event_set(scan, event, CONTROL_END, value_real(from + length * last / (double)count));
}

static void take_slice(Scan *scan, Event *event, int64_t index, int64_t count) {
    take_slices(scan, event, (double)index, (double)(index + 1), count);
}

static void expand_chop(Scan *scan, NodeVisit visit, const Event *outer) {
    int64_t count = rat_floor(value_rat(visit.items[1]));
    Frame grid = frame_within(frame_over(outer->whole, visit.view->frame), 0, 1, count);
    for (Slots slots = slots_on(scan, visit.node, visit.view, grid); slots_next(scan, &slots);) {
        size_t index = scan->count;
        scan_emit(scan, &slots.view, slots.whole, outer->value, outer->at);
        if (scan->count > index)
            take_slice(scan, &scan->events[index], slots.index, count);
    }
}

static void scan_chop(Scan *scan, NodeVisit visit) {
    if (scan_parts(scan, visit.node, visit.items[1]) > 0)
        scan_expanded(scan, visit);
}
NODE_TYPE(CHOP, "chop", "sn", period_of_sources, .scan = scan_chop, .expand = expand_chop,
          .yields = YIELDS_CONTROLS);

// Items: source, slices, and for striateBy the share of the sample that each of them plays.
static void scan_striate(Scan *scan, NodeVisit visit) {
    int64_t count = scan_parts(scan, visit.node, visit.items[1]);
    if (count == 0)
        return;
    double share = visit.node->count > 2 ? value_double(visit.items[2]) : 0;
    double width = visit.node->count > 2 ? share * (double)count : 1;
    for (Slots slots = slots_of(scan, visit, count); slots_next(scan, &slots);) {
        size_t first = scan->count;
        double start = (double)floor_mod(slots.index, count) * (1 - share);
        scan_cycle_in_slot(scan, visit.items[0], &slots, floor_div(slots.index, count));
        for (size_t i = first; i < scan->count; i++)
            take_slices(scan, &scan->events[i], start, start + width, count);
    }
}
NODE_TYPE(STRIATE, "striate", "sn", period_by_cycle, .scan = scan_striate,
          .yields = YIELDS_CONTROLS);
NODE_TYPE(STRIATE_BY, "striateBy", "snn", period_by_cycle, .scan = scan_striate,
          .yields = YIELDS_CONTROLS);

// Items: which slices, the sounds, how many slices a sample has.
static bool change_slice(Scan *scan, const NodeVisit *visit, Event *event) {
    int64_t count = number_floor(visit->items[2]);
    Value index;
    if (!number_from(event->value, &index))
        return scan_refuse(scan, event, "slice", "a number");
    event->value = visit->items[1];
    if (count > 0)
        take_slice(scan, event, floor_mod(number_floor(index), count), count);
    return count > 0;
}
NODE_TYPE(SLICE, "slices", "rwv", period_of_change, .change = change_slice,
          .yields = YIELDS_CONTROLS);

// Items: which slices, the sounds, and a tuple of the points at which slices start.
static bool change_slice_at(Scan *scan, const NodeVisit *visit, Event *event) {
    const Object *points = visit->items[2].object;
    Value number;
    if (!number_from(event->value, &number))
        return scan_refuse(scan, event, "slice", "a number");
    int64_t index = floor_mod(number_floor(number), points->count);
    event->value = visit->items[1];
    take_slices(scan, event, value_double(points->items[index]),
                index + 1 < points->count ? value_double(points->items[index + 1]) : 1, 1);
    return true;
}
NODE_TYPE(SLICE_AT, "slicesAt", "rwc", period_of_change, .change = change_slice_at,
          .yields = YIELDS_CONTROLS);

// Items: source, and the text 'c'.
static bool change_fit(Scan *scan, const NodeVisit *visit, Event *event) {
    if (!event_has_onset(event))
        return true;
    Frame frame = visit->view->frame;
    Rat length =
        rat_sub(frame_own_time(frame, event->whole.end), frame_own_time(frame, event->whole.begin));
    if (!rat_valid(length))
        return scan_overflow(scan, visit->node);
    double share = value_double(event_control(event, CONTROL_END, value_int(1))) -
                   value_double(event_control(event, CONTROL_BEGIN, value_int(0)));
    double speed = share / rat_to_double(length);
    event_set(scan, event, CONTROL_UNIT, visit->items[1]);
    return event_adjust(scan, event, CONTROL_SPEED, ARITHMETIC_MUL,
                        value_real(speed < 0 ? -speed : speed), value_int(1));
}
NODE_TYPE(FIT, "fit", "sc", period_of_change, .change = change_fit, .yields = YIELDS_CONTROLS);
