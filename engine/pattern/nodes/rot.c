// The node that moves values along a rhythm.
#include "engine/pattern/repeat/inference.h"

typedef struct {
    Rat start; // negated where time runs backwards
    size_t event;
} RotatedOnset;

static int turns_in_order(const void *left, const void *right) {
    const RotatedOnset *a = left, *b = right;
    int order = rat_compare(a->start, b->start);
    return order != 0 ? order : COMPARE(a->event, b->event);
}

// The first piece of each event in the cycle, in the order of the node's own time.
static size_t list_turns(const Scan *scan, size_t first, const ScanView *cycle,
                         RotatedOnset *turns) {
    size_t count = 0;
    bool backwards = cycle->frame.step < 0;
    for (size_t i = first; i < scan->count; i++) {
        const Event *piece = &scan->events[i];
        if (!event_has_onset(piece))
            continue;
        Rat start = backwards ? rat_min(piece->whole.end, cycle->window.end)
                              : rat_max(piece->whole.begin, cycle->window.begin);
        if (rat_compare(start, backwards ? piece->part.end : piece->part.begin) == 0)
            turns[count++] = (RotatedOnset){backwards ? rat_negate(start) : start, i};
    }
    qsort(turns, count, sizeof *turns, turns_in_order);
    return count;
}

static void scan_rot(Scan *scan, NodeVisit visit) {
    int64_t places = rat_floor(value_rat(visit.items[1]));
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);) {
        ScanView cycle = {.frame = visit.view->frame, .window = cycles.whole};
        size_t first = scan_pieces(scan, visit.items[0], &cycle), end = scan->count;
        RotatedOnset *turns = scan_take(scan, (end - first + 1) * sizeof *turns);
        size_t count = list_turns(scan, first, &cycle, turns);
        for (size_t i = 0; i < count && budget_spend(scan->budget, 2); i++) {
            size_t giver = (i + (size_t)floor_mod(places, (int64_t)count)) % count;
            Span whole = scan->events[turns[i].event].whole;
            Event given = scan->events[turns[giver].event];
            ScanView view = cycles.view;
            if (view_narrow(&view, whole))
                scan_emit(scan, &view, whole, given.value, given.at);
        }
        scan_remove(scan, first, end);
    }
}
NODE_TYPE(ROT, "rot", "sn", period_by_cycle, .scan = scan_rot);
