// The walk over a pattern that answers one query. Each node appends its events to one list, which
// the query's arena owns, and its parent then changes or removes them. An event's `whole` is the
// whole note, and its `part` is the piece inside the window asked for. Times are those of the
// query, as unreduced fractions (see frame.h).
#pragma once
#include "engine/pattern/node.h"

// What is asked of a node.
struct ScanView {
    Frame frame;
    Span window;
    bool point;  // the window has no length: what holds just after that instant is wanted,
    bool before; // or just before it
    bool onsets; // only events that start in the window are wanted, and of their parts only `begin`
};

// The value that a BIND node has given to a VARIABLE beneath it.
typedef struct BoundValue {
    int64_t id;
    Value value;
    const struct BoundValue *outer;
} BoundValue;

struct Scan {
    Query *query;
    Budget *budget;
    Event *events; // moves whenever one is added
    size_t count, capacity;
    uint64_t seed;
    bool reads_signals_now; // and not where each event starts
    const BoundValue *bound;
    unsigned depth; // of the patterns that nets have handed over on the way here
};

static inline Scan scan_start(Query *query) {
    return (Scan){.query = query, .budget = query->budget};
}

void scan_pattern(Scan *scan, Value pattern, const ScanView *view);
// The same window through another frame.
void scan_framed(Scan *scan, Value pattern, const ScanView *view, Frame frame);
// With every piece of every event, whatever `view` asks. Returns where they start in the list.
size_t scan_pieces(Scan *scan, Value pattern, const ScanView *view);

// Plays `pattern` through `frame` during `outer` only. Events are ended with it; those that began
// earlier start again with it if `restarts`.
void scan_cut(Scan *scan, Value pattern, const ScanView *view, Frame frame, Span outer,
              bool restarts);

// Calls the node's `expand` with each piece of each event of the node's first item, in a view
// narrowed to that piece; what it appends takes their place.
void scan_expanded(Scan *scan, NodeVisit visit);

// Adds what the view holds of a share of an event, which runs from 0 to 1.
void scan_emit_share(Scan *scan, NodeVisit visit, const Event *event, Span share);

// A joined argument's value as its node needs it; false, after failing, if it will not do.
bool scan_argument(Scan *scan, const Object *node, size_t item, const Event *event, Value *value);

// These record the failure and return false.
bool scan_overflow(Scan *scan, const Object *node);
bool scan_refuse(Scan *scan, const Event *event, const char *name, const char *wanted);

// A count of slices or steps from a joined number: 0 if it is not positive, or passes PARTS_MAX,
// which is a failure.
int64_t scan_parts(Scan *scan, const Object *node, Value number);

// Memory that lasts as long as the events. It is charged for, so the budget also bounds memory.
static inline void *scan_take(Scan *scan, size_t size) {
    enum { BYTES_PER_STEP = 32 };
    scan->budget->steps_left -= (int64_t)(size / BYTES_PER_STEP) + 1;
    return arena_take(scan->query->arena, size);
}
// Text or a tuple that is not interned and lasts as long as the events.
Value scan_object(Scan *scan, ValueKind kind, const void *content, size_t count);

void scan_grow(Scan *scan);
static inline Event *scan_add(Scan *scan) {
    if (scan->count == scan->capacity)
        scan_grow(scan);
    return &scan->events[scan->count++];
}
// Removes the events from `first` up to `end`.
void scan_remove(Scan *scan, size_t first, size_t end);

static inline bool event_has_onset(const Event *event) {
    return rat_valid(event->whole.begin);
}

// Adds an event whose part is the view's window, which lies within `whole`.
static inline void scan_emit(Scan *scan, const ScanView *view, Span whole, Value value,
                             SourceSpan at) {
    if (!view->onsets || !rat_less(whole.begin, view->window.begin))
        *scan_add(scan) = (Event){whole, view->window, value, at};
}
// Adds a value that has no onset and fills the window.
static inline void scan_emit_signal(Scan *scan, const ScanView *view, Value value, SourceSpan at) {
    if (!view->onsets)
        *scan_add(scan) = (Event){{RAT_INVALID, RAT_INVALID}, view->window, value, at};
}

// Narrows the window to `span`; false if nothing is left.
bool view_narrow(ScanView *view, Span span);

// Whether a point is approached from earlier in the node's own time.
static inline bool view_looks_back(const ScanView *view) {
    return (view->frame.step < 0) != view->before;
}

// Where an event starts in the node's own time, as a time of the query.
static inline Rat view_onset(const ScanView *view, const Event *event) {
    if (!event_has_onset(event))
        return event->part.begin;
    return view->frame.step < 0 ? event->whole.end : event->whole.begin;
}

// The frame that fits one cycle of a pattern into an event: the cycle in which the event starts.
static inline Frame view_squeezed(const ScanView *view, const Event *event) {
    Wide cycle = frame_locate(view->frame, view_onset(view, event)).cycle;
    return frame_within(frame_over(event->whole, view->frame), -cycle, 1, 1);
}

// The frame that starts a pattern with an event: from its cycle 0, or from the current one's start.
static inline Frame view_restarted(const ScanView *view, const Event *event, bool keeps_cycle) {
    Rat start = frame_own_time(view->frame, view_onset(view, event));
    if (keeps_cycle && rat_valid(start))
        start.num = floor_mod(start.num, start.den);
    return frame_placed(view->frame, start, RAT_ONE);
}

// The equal slots of own time that a window touches: `for (Slots slots = slots_of(…);
// slots_next(scan, &slots);)`.
typedef struct {
    int64_t index; // counted from own time 0
    Span whole;    // of this slot
    ScanView view; // narrowed to it
    int64_t first, last;
    Frame grid; // a cycle of it is one slot
    Span window;
} Slots;

// The cycles of `grid`, which is the view's frame or derived from it.
Slots slots_on(Scan *scan, const Object *node, const ScanView *view, Frame grid);
static inline Slots slots_of(Scan *scan, NodeVisit visit, int64_t per_cycle) {
    Frame frame = visit.view->frame;
    return slots_on(scan, visit.node, visit.view,
                    per_cycle == 1 ? frame : frame_within(frame, 0, 1, per_cycle));
}

// Sets `whole` and `view` to the slots from `from` up to `to`, of which some are in the window.
static inline void slots_select(Slots *slots, int64_t from, int64_t to) {
    Frame grid = slots->grid;
    Rat early = {grid.origin + from * grid.step, grid.den};
    Rat late = {grid.origin + to * grid.step, grid.den};
    bool clipped_early = from <= slots->first, clipped_late = to > slots->last;
    if (grid.step > 0) {
        slots->whole = (Span){early, late};
        slots->view.window = (Span){clipped_early ? slots->window.begin : early,
                                    clipped_late ? slots->window.end : late};
    } else {
        slots->whole = (Span){late, early};
        slots->view.window = (Span){clipped_late ? slots->window.begin : late,
                                    clipped_early ? slots->window.end : early};
    }
}

static inline bool slots_next(Scan *scan, Slots *slots) {
    if (slots->index >= slots->last || !budget_spend(scan->budget, 1))
        return false;
    slots->index++;
    slots_select(slots, slots->index, slots->index + 1);
    return true;
}

// Whether the times of slots `from` to `to` can be held.
bool slots_fit(Frame grid, Wide from, Wide to);

// Plays the child's cycle `cycle` in the current slot.
static inline void scan_cycle_in_slot(Scan *scan, Value pattern, const Slots *slots,
                                      int64_t cycle) {
    scan_framed(scan, pattern, &slots->view,
                frame_within(slots->grid, (Wide)slots->index - cycle, 1, 1));
}
