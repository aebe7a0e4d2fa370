// Nodes that play the notes of a chord one after another.
#include "engine/pattern/nodes/notes.h"
#include "engine/pattern/repeat/inference.h"

typedef enum {
    ARP_UP,
    ARP_DOWN,
    ARP_UPDOWN,
    ARP_DOWNUP,
    ARP_UP_AND_DOWN,
    ARP_DOWN_AND_UP,
    ARP_CONVERGE,
    ARP_DIVERGE,
    ARP_PINKYUP,
    ARP_THUMBUP,
    // These play one of the above, and then play it backwards.
    ARP_DISCONVERGE,
    ARP_PINKYUPDOWN,
    ARP_THUMBUPDOWN,
} ArpOrder;

const char *const arp_orders[] = {"up",          "down",        "updown",      "downup",  "up&down",
                                  "down&up",     "converge",    "diverge",     "pinkyup", "thumbup",
                                  "disconverge", "pinkyupdown", "thumbupdown", NULL};

static int64_t arp_length(ArpOrder order, int64_t notes) {
    if (order >= ARP_DISCONVERGE)
        return order == ARP_DISCONVERGE ? 2 * notes - 1 : MAX_OF(4 * notes - 6, 1);
    if (order == ARP_UP_AND_DOWN || order == ARP_DOWN_AND_UP)
        return 2 * notes;
    bool is_single = order <= ARP_DOWN || order == ARP_CONVERGE || order == ARP_DIVERGE;
    return is_single ? notes : MAX_OF(2 * notes - 2, 1);
}

static int64_t arp_note(ArpOrder order, int64_t notes, int64_t step) {
    int64_t top = notes - 1;
    switch (order) {
    case ARP_UP:
        return step;
    case ARP_UPDOWN:
        return step <= top ? step : 2 * top - step;
    case ARP_UP_AND_DOWN:
        return step <= top ? step : 2 * top + 1 - step;
    case ARP_CONVERGE:
        return step % 2 == 0 ? step / 2 : top - step / 2;
    case ARP_DIVERGE:
        return arp_note(ARP_CONVERGE, notes, top - step);
    case ARP_PINKYUP:
        return step % 2 == 0 ? step / 2 : top;
    case ARP_THUMBUP:
        return step % 2 == 0 ? 0 : step / 2 + 1;
    case ARP_DISCONVERGE:
        return arp_note(ARP_CONVERGE, notes, arp_note(ARP_UPDOWN, notes, step));
    case ARP_PINKYUPDOWN:
    case ARP_THUMBUPDOWN:
        return arp_note(order == ARP_PINKYUPDOWN ? ARP_PINKYUP : ARP_THUMBUP, notes,
                        arp_note(ARP_UPDOWN, arp_length(ARP_THUMBUP, notes), step));
    default: // each of the others mirrors the one before it
        return top - arp_note((ArpOrder)(order - 1), notes, step);
    }
}

// The events from `first` to `end` that sound at the start of a view's window, with one whole.
typedef struct {
    size_t first, end;
    Span whole;
    const Event *step; // for ARP_NUMBERS, whose number picks one of them
} Chord;

static bool same_time(Rat a, Rat b) {
    return rat_compare(a, b) == 0;
}

static bool in_chord(const Chord *chord, const Event *event) {
    return event_has_onset(event) && same_time(event->whole.begin, chord->whole.begin) &&
           same_time(event->whole.end, chord->whole.end);
}

static bool sounds_in(const Chord *chord, const Event *event, const ScanView *view) {
    return in_chord(chord, event) &&
           (view->point || (!rat_less(view->window.begin, event->part.begin) &&
                            rat_less(view->window.begin, event->part.end)));
}

// Each note comes in a little after the last, and all end together.
static void play_rolled(Scan *scan, NodeVisit visit, const size_t *notes, int64_t count) {
    Rat share = value_rat(visit.items[1]), spread = {llabs(share.num), share.den};
    for (int64_t i = 0; i < count; i++) {
        Event note = scan->events[notes[share.num < 0 ? count - 1 - i : i]];
        Rat start = rat_mul(spread, rat_make(i, count));
        if (!rat_valid(start) || rat_less(start, RAT_ONE))
            scan_emit_share(scan, visit, &note, (Span){start, RAT_ONE});
    }
}

// Over a window in which no note of the chord comes or goes.
static void play_arpeggio(Scan *scan, NodeVisit visit, const Chord *chord, int order) {
    size_t *notes = scan_take(scan, (chord->end - chord->first) * sizeof *notes);
    int64_t count = 0;
    for (size_t i = chord->first; i < chord->end; i++)
        if (sounds_in(chord, &scan->events[i], visit.view))
            notes[count++] = i;
    if (count == 0)
        return;
    if (chord->step) {
        Event note = scan->events[notes[floor_mod(number_floor(chord->step->value), count)]];
        *scan_add(scan) = (Event){chord->step->whole, visit.view->window, note.value, note.at};
        return;
    }
    if (visit.node->op == NODE_ROLL) {
        play_rolled(scan, visit, notes, count);
        return;
    }
    Frame grid = frame_within(frame_over(chord->whole, visit.view->frame), 0, 1,
                              arp_length((ArpOrder)order, count));
    for (Slots slots = slots_on(scan, visit.node, visit.view, grid); slots_next(scan, &slots);) {
        Event note = scan->events[notes[arp_note((ArpOrder)order, count, slots.index)]];
        scan_emit(scan, &slots.view, slots.whole, note.value, note.at);
    }
}

// The next time after `time` at which one of the chord's notes comes or goes; `time` if none does.
static Rat next_change(const Scan *scan, const Chord *chord, Rat time) {
    Rat next = RAT_INVALID;
    for (size_t i = chord->first; i < chord->end; i++) {
        Span part = scan->events[i].part;
        Rat edge = rat_less(time, part.begin) ? part.begin : part.end;
        if (in_chord(chord, &scan->events[i]) && rat_less(time, edge))
            next = rat_valid(next) ? rat_min(next, edge) : edge;
    }
    return rat_valid(next) ? next : time;
}

static void play_chord(Scan *scan, NodeVisit visit, const Chord *chord, int order) {
    ScanView view = *visit.view;
    view.window.end = view.window.begin;
    do {
        view.window =
            (Span){view.window.end,
                   view.point ? view.window.end : next_change(scan, chord, view.window.end)};
        if (view.point || rat_less(view.window.begin, view.window.end))
            play_arpeggio(scan, (NodeVisit){visit.node, visit.items, &view}, chord, order);
    } while (rat_less(view.window.begin, view.window.end) &&
             budget_spend(scan->budget, (int64_t)(chord->end - chord->first) / 4));
    for (size_t i = chord->first; i < chord->end; i++)
        if (in_chord(chord, &scan->events[i]))
            scan->events[i].whole.begin = RAT_INVALID; // played
}

// A chord is the events that have the same whole, in the order written.
static void play_chords(Scan *scan, NodeVisit visit, size_t first, int order, const Event *step) {
    size_t end = scan->count;
    for (size_t i = first; i < end && budget_spend(scan->budget, 1); i++)
        if (event_has_onset(&scan->events[i]))
            play_chord(scan, visit, &(Chord){i, end, scan->events[i].whole, step}, order);
    scan_remove(scan, first, end);
}

static void scan_arp(Scan *scan, NodeVisit visit) {
    int order = visit.node->op == NODE_ROLL ? 0 : word_index(arp_orders, visit.items[1]);
    if (order < 0) {
        scan_refuse(scan, &(Event){.value = visit.items[1], .at = visit.node->at}, "arp",
                    "an order such as 'up'");
        return;
    }
    play_chords(scan, visit, scan_pieces(scan, visit.items[0], visit.view), order, NULL);
}
NODE_TYPE(ARP, "arp", "sj", period_of_sources, .scan = scan_arp);
NODE_TYPE(ROLL, "rolledBy", "sn", period_of_sources, .scan = scan_arp);

// Adds what the view holds of the pieces from `first` up to `end`, and returns where that starts.
static size_t copy_pieces(Scan *scan, size_t first, size_t end, const ScanView *view, bool all) {
    size_t start = scan->count;
    budget_spend(scan->budget, (int64_t)(end - first) / 8);
    for (size_t i = first; i < end; i++) {
        Event piece = scan->events[i];
        ScanView narrowed = *view;
        if (all || view_narrow(&narrowed, piece.part)) {
            piece.part = narrowed.window;
            *scan_add(scan) = piece;
        }
    }
    return start;
}

// Items: the numbers, which give the rhythm, and the chords.
static void scan_arp_numbers(Scan *scan, NodeVisit visit) {
    size_t first = scan->count;
    scan_pattern(scan, visit.items[0], visit.view);
    if (scan->count == first)
        return;
    size_t chords = scan_pieces(scan, visit.items[1], visit.view), end = scan->count;
    for (size_t i = first; i < chords && budget_spend(scan->budget, 1); i++) {
        Event step = scan->events[i];
        ScanView view = *visit.view;
        view.window = step.part;
        if (view.onsets)
            view = (ScanView){view.frame, {step.part.begin, step.part.begin}, .point = true};
        if (number_from(step.value, &step.value) || scan_refuse(scan, &step, "arp", "a number"))
            play_chords(scan, (NodeVisit){visit.node, visit.items, &view},
                        copy_pieces(scan, chords, end, &view, visit.view->point), 0, &step);
    }
    scan_remove(scan, first, end);
}
NODE_TYPE(ARP_NUMBERS, "arpOf", "rw", period_of_change, .scan = scan_arp_numbers);
