#include "engine/pattern/scan.h"

#include "engine/pattern/numbers.h"

#include <assert.h>

void scan_grow(Scan *scan) {
    enum { FIRST_CAPACITY = 128, STEPS_PER_EVENT = 4 };
    size_t capacity = MAX_OF(2 * scan->capacity, (size_t)FIRST_CAPACITY);
    // Once the budget is gone every event will be dropped, so the last one's room serves again.
    if (!budget_spend(scan->budget, (int64_t)capacity * STEPS_PER_EVENT) && scan->count > 0) {
        scan->count--;
        return;
    }
    Event *events = arena_take(scan->query->arena, capacity * sizeof *events);
    if (scan->count > 0)
        memcpy(events, scan->events, scan->count * sizeof *events);
    scan->events = events;
    scan->capacity = capacity;
}

void scan_remove(Scan *scan, size_t first, size_t end) {
    assert(first <= end && end <= scan->count);
    if (first < end && end < scan->count) {
        memmove(scan->events + first, scan->events + end, (scan->count - end) * sizeof(Event));
        budget_spend(scan->budget, (int64_t)(scan->count - end) / 4);
    }
    scan->count -= end - first;
}

Value scan_object(Scan *scan, ValueKind kind, const void *content, size_t count) {
    size_t bytes = kind == VALUE_TEXT ? count : count * sizeof(Value);
    Object *object = scan_take(scan, sizeof *object + bytes + 1);
    *object = (Object){.identity = object, .count = (uint32_t)count, .kind = (uint8_t)kind};
    memcpy(object->items, content, bytes);
    ((char *)object->items)[bytes] = '\0';
    return value_object(object);
}

bool scan_overflow(Scan *scan, const Object *node) {
    return failure_set(&scan->budget->failure, node->at,
                       "a time in this pattern passes the limit of exact time (64 bits)");
}

bool scan_refuse(Scan *scan, const Event *event, const char *name, const char *wanted) {
    if (scan->budget->failure.failed)
        return false;
    bool is_text = value_is(event->value, VALUE_TEXT);
    const char *quote = is_text ? "'" : "";
    return failure_set(&scan->budget->failure, event->at, "`%s` needs %s, but was given %s%s%s",
                       name, wanted, quote,
                       is_text ? value_string(event->value) : value_kind_name(event->value), quote);
}

int64_t scan_parts(Scan *scan, const Object *node, Value number) {
    int64_t parts = rat_floor(value_rat(number));
    if (parts > PARTS_MAX)
        failure_set(&scan->budget->failure, node->at, "`%s` passes the limit of %d parts",
                    node_types[node->op]->name, PARTS_MAX);
    return parts > 0 && parts <= PARTS_MAX ? parts : 0;
}

bool view_narrow(ScanView *view, Span span) {
    Span *window = &view->window;
    if (view->point && view->before)
        return rat_less(span.begin, window->begin) && !rat_less(span.end, window->begin);
    if (view->point)
        return !rat_less(window->begin, span.begin) && rat_less(window->begin, span.end);
    *window = (Span){rat_max(window->begin, span.begin), rat_min(window->end, span.end)};
    return rat_less(window->begin, window->end);
}

void scan_emit_share(Scan *scan, NodeVisit visit, const Event *event, Span share) {
    Span whole = frame_span(frame_over(event->whole, visit.view->frame), share);
    ScanView view = *visit.view;
    if (!rat_valid(whole.begin) || !rat_valid(whole.end))
        scan_overflow(scan, visit.node);
    else if (view_narrow(&view, whole))
        scan_emit(scan, &view, whole, event->value, event->at);
}

bool slots_fit(Frame grid, Wide from, Wide to) {
    return wide_fits(from - 1) && wide_fits(to + 1) && wide_fits(from * grid.step) &&
           wide_fits(to * grid.step) && wide_fits(grid.origin + from * grid.step) &&
           wide_fits(grid.origin + to * grid.step);
}

Slots slots_on(Scan *scan, const Object *node, const ScanView *view, Frame grid) {
    assert(grid.den >= 0);
    Slots slots = {.view = *view, .grid = grid, .window = view->window};
    bool backwards = grid.step < 0;
    Moment early = frame_locate(grid, backwards ? view->window.end : view->window.begin);
    Moment late =
        view->point ? early : frame_locate(grid, backwards ? view->window.begin : view->window.end);
    Wide first = early.cycle, last = (Wide)late.cycle - (late.rest == 0);
    if (view->point)
        first = last = backwards != view->before ? last : first;
    if (early.den == 0 || late.den == 0 || !slots_fit(grid, first, last + 1)) {
        scan_overflow(scan, node);
        return slots;
    }
    slots.first = (int64_t)first;
    slots.last = (int64_t)last;
    slots.index = slots.first - 1;
    return slots;
}

bool scan_argument(Scan *scan, const Object *node, size_t item, const Event *event, Value *value) {
    const NodeType *type = node_types[node->op];
    char role = type->roles[item];
    *value = event->value;
    if (role != ROLE_JOINED_NUMBER && role != ROLE_SAMPLED_NUMBER)
        return true;
    if (!number_from(event->value, value))
        return scan_refuse(scan, event, type->name, "a number");
    return role == ROLE_SAMPLED_NUMBER || number_make_exact(value) || scan_overflow(scan, node);
}

size_t scan_pieces(Scan *scan, Value pattern, const ScanView *view) {
    size_t first = scan->count;
    ScanView pieces = *view;
    pieces.onsets = false;
    scan_pattern(scan, pattern, &pieces);
    return first;
}

// A signal has no step to show.
static void trace_step(Scan *scan, size_t first, Event argument) {
    for (size_t i = first; event_has_onset(&argument) && i < scan->count; i++)
        scan->events[i].at = step_trail_join(scan->query->trail, scan->events[i].at, argument.at);
}

// Scans the node once for each value of each joined argument from `item` on.
static void scan_joined(Scan *scan, const Object *node, Value *items, size_t item,
                        const ScanView *view) {
    item = node_next_joined(node, item);
    if (item == node->count) {
        node_types[node->op]->scan(scan, (NodeVisit){node, items, view});
        return;
    }
    size_t first = scan_pieces(scan, node->items[item], view), end = scan->count;
    for (size_t i = first; i < end && budget_spend(scan->budget, 1); i++) {
        ScanView narrowed = *view;
        narrowed.window = scan->events[i].part;
        size_t made = scan->count;
        if (scan_argument(scan, node, item, &scan->events[i], &items[item]))
            scan_joined(scan, node, items, item + 1, &narrowed);
        if (scan->query->trail)
            trace_step(scan, made, scan->events[i]);
    }
    scan_remove(scan, first, end);
}

typedef struct {
    NodeVisit visit;
    Value items[NODE_ARGUMENTS_MAX];
    uint8_t sampled[NODE_ARGUMENTS_MAX]; // the items that are patterns
    size_t sampled_count;
} SampledCall;

// A signal is read once, where the event starts. Anything else may cut the event into pieces, of
// which only the first matters for onsets.
static ScanView view_of_argument(const Scan *scan, const ScanView *view, const Event *event,
                                 Value argument) {
    if (event_has_onset(event) && (node_traits(argument) & TRAIT_SIGNAL) &&
        !scan->reads_signals_now) {
        Rat onset = view_onset(view, event);
        return (ScanView){view->frame, {onset, onset}, true, view->frame.step < 0, false};
    }
    if (view->onsets)
        return (ScanView){view->frame, {event->part.begin, event->part.begin}, true, false, false};
    return (ScanView){view->frame, event->part, view->point, view->before, false};
}

// An event that takes its value from an argument takes its step too.
static SourceSpan traced_step(Scan *scan, char role, const Event *event, const Event *argument) {
    StepTrail *trail = scan->query->trail;
    if (role == ROLE_VALUES)
        return trail && event_has_onset(event) ? step_trail_join(trail, argument->at, event->at)
                                               : argument->at;
    return event_has_onset(argument) ? step_trail_join(trail, event->at, argument->at) : event->at;
}

// Appends the changed event once for each value of each sampled argument from `next` on.
static void change_sampled(Scan *scan, SampledCall *change, Event *event, size_t next) {
    const Object *node = change->visit.node;
    const NodeType *type = node_types[node->op];
    if (next == change->sampled_count) {
        if (type->change(scan, &change->visit, event))
            *scan_add(scan) = *event;
        return;
    }
    size_t item = change->sampled[next], first = scan->count;
    ScanView view = view_of_argument(scan, change->visit.view, event, node->items[item]);
    scan_pattern(scan, node->items[item], &view);
    size_t end = scan->count;
    if (end == first + 1) // the usual case: the result may take its place
        scan->count = first;
    for (size_t i = first; i < end && budget_spend(scan->budget, 1); i++) {
        const Event *argument = &scan->events[i];
        Event piece = *event;
        if (!view.point)
            piece.part = argument->part;
        char role = type->roles[item];
        if (role == ROLE_VALUES || scan->query->trail)
            piece.at = traced_step(scan, role, event, argument);
        change->items[item] = argument->value;
        if (role != ROLE_SAMPLED_NUMBER ||
            scan_argument(scan, node, item, argument, &change->items[item]))
            change_sampled(scan, change, &piece, next + 1);
    }
    if (end > first + 1)
        scan_remove(scan, first, end);
}

// False if a constant argument has no value.
static bool prepare_change(Scan *scan, SampledCall *change) {
    const Object *node = change->visit.node;
    const ScanView *view = change->visit.view;
    for (size_t i = 1; i < node->count; i++) {
        change->items[i] = node->items[i];
        if (!value_is(node->items[i], VALUE_PATTERN))
            continue;
        if (!(node_traits(node->items[i]) & TRAIT_CONSTANT) ||
            node_types[node->op]->roles[i] == ROLE_VALUES) {
            change->sampled[change->sampled_count++] = (uint8_t)i;
            continue;
        }
        size_t first = scan->count;
        ScanView anywhere = {
            view->frame, {view->window.begin, view->window.begin}, true, false, false};
        scan_pattern(scan, node->items[i], &anywhere);
        if (scan->count == first)
            return false;
        scan->count = first;
        if (!scan_argument(scan, node, i, &scan->events[first], &change->items[i]))
            return false;
    }
    return true;
}

static void scan_changed(Scan *scan, const Object *node, const ScanView *view) {
    size_t first = scan->count;
    scan_pattern(scan, node->items[0], view);
    size_t end = scan->count;
    SampledCall change;
    change.visit = (NodeVisit){node, change.items, view};
    change.sampled_count = 0;
    if (end == first || !prepare_change(scan, &change) ||
        !budget_spend(scan->budget, (int64_t)(end - first))) {
        scan->count = first;
    } else if (change.sampled_count == 0) {
        const NodeType *type = node_types[node->op];
        Event *kept = scan->events + first;
        for (Event *event = kept; event < scan->events + end; event++)
            if (type->change(scan, &change.visit, event) && kept++ != event)
                kept[-1] = *event;
        scan->count = (size_t)(kept - scan->events);
    } else {
        for (size_t i = first; i < end; i++) {
            Event event = scan->events[i];
            change_sampled(scan, &change, &event, 0);
        }
        scan_remove(scan, first, end);
    }
}

void scan_pattern(Scan *scan, Value pattern, const ScanView *view) {
    assert(value_is(pattern, VALUE_PATTERN) && (view->point || !view->before));
    const Object *node = pattern.object;
    const NodeType *type = node_types[node->op];
    size_t first = scan->count;
    if (!budget_spend(scan->budget, 1))
        return;
    if (view->frame.den == 0) {
        scan_overflow(scan, node);
    } else if (type->change) {
        scan_changed(scan, node, view);
    } else if (node->derived.num & TRAIT_PATTERNED) {
        Value items[NODE_ARGUMENTS_MAX];
        memcpy(items, node->items, MIN_OF(node->count, COUNT_OF(items)) * sizeof *items);
        scan_joined(scan, node, items, 0, view);
    } else {
        type->scan(scan, (NodeVisit){node, node->items, view});
    }
    // A runaway's events are dropped here, so that no node above spends anything on them.
    if (scan->budget->steps_left < 0)
        scan->count = first;
}

void scan_framed(Scan *scan, Value pattern, const ScanView *view, Frame frame) {
    ScanView framed = *view;
    framed.frame = frame;
    scan_pattern(scan, pattern, &framed);
}

void scan_cut(Scan *scan, Value pattern, const ScanView *view, Frame frame, Span outer,
              bool restarts) {
    bool backwards = view->frame.step < 0;
    bool cuts_begin = restarts || backwards, cuts_end = restarts || !backwards;
    ScanView inner = *view;
    inner.frame = frame;
    inner.onsets &= !cuts_begin;
    size_t kept = scan->count;
    scan_pattern(scan, pattern, &inner);
    budget_spend(scan->budget, (int64_t)(scan->count - kept));
    for (size_t i = kept; i < scan->count; i++) {
        Event event = scan->events[i];
        if (event_has_onset(&event) && cuts_begin)
            event.whole.begin = rat_max(event.whole.begin, outer.begin);
        if (event_has_onset(&event) && cuts_end)
            event.whole.end = rat_min(event.whole.end, outer.end);
        if (!view->onsets ||
            (event_has_onset(&event) && !rat_less(event.whole.begin, event.part.begin)))
            scan->events[kept++] = event;
    }
    scan->count = kept;
}

void scan_expanded(Scan *scan, NodeVisit visit) {
    size_t first = scan_pieces(scan, visit.items[0], visit.view), end = scan->count;
    for (size_t i = first; i < end && budget_spend(scan->budget, 1); i++) {
        Event outer = scan->events[i];
        ScanView narrowed = *visit.view;
        narrowed.window = outer.part;
        if (event_has_onset(&outer))
            node_types[visit.node->op]->expand(
                scan, (NodeVisit){visit.node, visit.items, &narrowed}, &outer);
    }
    scan_remove(scan, first, end);
}
