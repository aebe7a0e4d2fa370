// Nodes in which the events of one pattern choose among other patterns.
#include "engine/pattern/nodes/structure.h"
#include "engine/pattern/numbers.h"
#include "engine/pattern/repeat/inference.h"

static PickMode mode_of(const Object *node) {
    return (PickMode)(node->items[2].num & ~PICK_CLAMPED);
}

// The choice that a selector's value names, or BLACK.
static Value picked(Scan *scan, const Object *node, const Event *selector) {
    Value names = node->items[1], number;
    const Value *choices = node->items + PICK_FIRST_CHOICE;
    int64_t count = node->count - PICK_FIRST_CHOICE;
    if (!value_is_black(names)) {
        for (int64_t i = 0; i < count && budget_spend(scan->budget, 1); i++)
            if (value_compare(names.object->items[i], selector->value) == 0)
                return choices[i];
        return BLACK;
    }
    if (!number_from(selector->value, &number)) {
        scan_refuse(scan, selector, "pick", "a number");
        return BLACK;
    }
    int64_t index = number_floor(number);
    return choices[node->items[2].num & PICK_CLAMPED ? MIN_OF(MAX_OF(index, 0), count - 1)
                                                     : floor_mod(index, count)];
}

static void play_picked(Scan *scan, NodeVisit visit, const Event *selector) {
    Value choice = picked(scan, visit.node, selector);
    if (!value_is_black(choice))
        scan_cut(scan, choice, visit.view,
                 mode_of(visit.node) == PICK_SQUEEZED
                     ? view_squeezed(visit.view, selector)
                     : view_restarted(visit.view, selector, mode_of(visit.node) == PICK_RESET),
                 selector->whole, true);
}

// Plays each choice as it stands. A PICK_OUT node gives its events the selector's times.
static void scan_running(Scan *scan, NodeVisit visit) {
    size_t first = scan_pieces(scan, visit.items[0], visit.view), end = scan->count;
    for (size_t i = first; i < end && budget_spend(scan->budget, 1); i++) {
        Event selector = scan->events[i];
        ScanView view = *visit.view;
        view.window = selector.part;
        Value choice = picked(scan, visit.node, &selector);
        bool is_out = visit.node->op == NODE_PICK_OUT;
        if (is_out && view.onsets) {
            if (!event_has_onset(&selector) || rat_less(selector.whole.begin, selector.part.begin))
                continue;
            view = (ScanView){view.frame, {view.window.begin, view.window.begin}, .point = true};
        }
        size_t played = scan->count;
        if (!value_is_black(choice))
            scan_pattern(scan, choice, &view);
        for (; is_out && played < scan->count; played++)
            scan->events[played].whole = selector.whole;
    }
    scan_remove(scan, first, end);
}

// Items: the selector, the choices' names or BLACK, a PickMode, then the choices.
static void scan_pick(Scan *scan, NodeVisit visit) {
    (mode_of(visit.node) == PICK_RUNNING ? scan_running : scan_expanded)(scan, visit);
}

static Periodicity period_pick(Inference *inference, NodeVisit visit) {
    if (mode_of(visit.node) >= PICK_RESET)
        return period_of_triggers(inference, visit);
    Periodicity selector = periodicity_of(inference, visit.items[0]);
    return mode_of(visit.node) == PICK_RESTARTED
               ? selector
               : periodicity_both(selector, period_of_sources(inference, visit));
}
NODE_TYPE(PICK, "pick", "pccs*", period_pick, .scan = scan_pick, .expand = play_picked);
NODE_TYPE(PICK_OUT, "pickOut", "rccw*", period_pick, .scan = scan_running);

// Scans with the variable `id` bound to the start of the event, and the next id to its length.
static void scan_with_span(Scan *scan, Value pattern, const ScanView *view, const Event *event,
                           int64_t id, Frame frame, bool cuts) {
    Rat start = frame_own_time(view->frame, view_onset(view, event));
    Rat length = rat_sub(frame_own_time(view->frame, event->whole.end),
                         frame_own_time(view->frame, event->whole.begin));
    if (!rat_valid(start) || !rat_valid(length)) {
        scan_overflow(scan, pattern.object);
        return;
    }
    BoundValue begin = {id, value_number(start), scan->bound};
    BoundValue lasting = {id + 1, value_number((Rat){llabs(length.num), length.den}), &begin};
    scan->bound = &lasting;
    if (cuts)
        scan_cut(scan, pattern, view, frame, event->whole, true);
    else
        scan_framed(scan, pattern, view, frame);
    scan->bound = begin.outer;
}

// Items, as for PICK: the sections of `ur`, names, the id of the variables, then the choices. One
// with a transform is named by a tuple, and starts afresh with its section.
static void play_section(Scan *scan, NodeVisit visit, const Event *section) {
    Value choice = picked(scan, visit.node, section);
    bool restarts = value_is(section->value, VALUE_TUPLE);
    if (!value_is_black(choice))
        scan_with_span(scan, choice, visit.view, section, visit.items[2].num,
                       restarts ? view_restarted(visit.view, section, false) : visit.view->frame,
                       true);
}

static Periodicity period_sections(Inference *inference, NodeVisit visit) {
    const Object *names = visit.items[1].object;
    Periodicity sections = periodicity_of(inference, visit.items[0]), all = sections;
    for (uint32_t i = 0; i < names->count && sections.kind == REPEAT_LOOPS; i++)
        if (!value_is(names->items[i], VALUE_TUPLE))
            all = periodicity_together(
                all, periodicity_of(inference, visit.node->items[PICK_FIRST_CHOICE + i]));
    return all;
}
NODE_TYPE(SECTIONS, "ur", "pccs*", period_sections, .scan = scan_expanded, .expand = play_section);

// Items: the pieces, the plain pattern, the changed loop of a piece, and the id of its variables.
static void play_piece(Scan *scan, NodeVisit visit, const Event *piece) {
    scan_with_span(scan, visit.items[truth_of(piece->value) ? 2 : 1], visit.view, piece,
                   visit.items[3].num, visit.view->frame, false);
}
// The transform is given a different loop each time, and its period cannot be told from outside.
NODE_TYPE(INTO, "into", "pssc", period_unknown, .scan = scan_expanded, .expand = play_piece);

// Items: two patterns, whose values are paired. An event starts whenever either's does.
static void expand_zip_values(Scan *scan, NodeVisit visit, const Event *left) {
    size_t first = scan->count;
    scan_cut(scan, visit.items[1], visit.view, visit.view->frame, left->whole, true);
    for (size_t i = first; i < scan->count; i++) {
        scan->events[i].value =
            scan_object(scan, VALUE_TUPLE, (Value[]){left->value, scan->events[i].value}, 2);
        scan->events[i].at = left->at;
    }
}
NODE_TYPE(ZIP_VALUES, "samples", "ss", period_of_change, .scan = scan_expanded,
          .expand = expand_zip_values, .yields = YIELDS_OTHER);
