// Nodes that make a rhythm from the positions of its hits.
#include "engine/pattern/euclid.h"
#include "engine/pattern/numbers.h"
#include "engine/pattern/repeat/inference.h"

// Adds a 1 over `share` of each cycle.
static void emit_hits(Scan *scan, NodeVisit visit, Span share) {
    if (!rat_valid(share.begin) || !rat_valid(share.end)) {
        scan_overflow(scan, visit.node);
        return;
    }
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);)
        scan_emit_share(scan, (NodeVisit){visit.node, visit.items, &cycles.view},
                        &(Event){cycles.whole, .value = value_int(1), .at = visit.node->at}, share);
}

// Items: which step, and of how many. A hit that would pass the cycle's end is left out.
static void scan_beat(Scan *scan, NodeVisit visit) {
    Rat steps = value_rat(visit.items[1]);
    if (steps.num <= 0)
        return;
    Rat step = rat_mod(value_rat(visit.items[0]), steps),
        end = rat_div(rat_add(step, RAT_ONE), steps);
    if (!rat_valid(end) || !rat_less(RAT_ONE, end))
        emit_hits(scan, visit, (Span){rat_div(step, steps), end});
}
NODE_TYPE(BEAT, "beats", "nn", period_one_cycle, .scan = scan_beat, .yields = YIELDS_OTHER);

typedef struct {
    const bool *hits; // NULL if every step is one
    int64_t steps;
} HitRow;

// Moves the first hit of `from` towards the first of `to`, and so on, for as long as both have any.
static void emit_morphed(Scan *scan, NodeVisit visit, HitRow from, HitRow to) {
    Rat by = rat_max(rat_min(value_rat(visit.items[2]), RAT_ONE), RAT_ZERO);
    for (int64_t i = 0, j = 0; i < from.steps && j < to.steps && budget_spend(scan->budget, 1);) {
        if (!from.hits[i]) {
            i++;
        } else if (to.hits && !to.hits[j]) {
            j++;
        } else {
            Rat start = rat_make(i++, from.steps);
            start = rat_add(start, rat_mul(by, rat_sub(rat_make(j++, to.steps), start)));
            emit_hits(scan, visit, (Span){start, rat_add(start, (Rat){1, from.steps})});
        }
    }
}

static HitRow row_of(Scan *scan, NodeVisit visit, size_t item) {
    Value row = visit.items[item];
    if (!value_is(row, VALUE_TUPLE)) {
        scan_refuse(scan, &(Event){.value = row, .at = visit.node->at}, "morph",
                    "a tuple of 1s and 0s");
        return (HitRow){0};
    }
    bool *hits = scan_take(scan, row.object->count);
    for (uint32_t i = 0; i < row.object->count; i++)
        hits[i] = truth_of(row.object->items[i]);
    return (HitRow){hits, row.object->count};
}

// Items: two tuples of 1s and 0s, and how far to go from the first to the second.
static void scan_morph(Scan *scan, NodeVisit visit) {
    emit_morphed(scan, visit, row_of(scan, visit, 0), row_of(scan, visit, 1));
}
NODE_TYPE(MORPH, "morph", "jjn", period_one_cycle, .scan = scan_morph, .yields = YIELDS_OTHER);

// Items: pulses, steps, and how far to go from Euclid's rhythm to even pulses.
static void scan_euclidish(Scan *scan, NodeVisit visit) {
    int64_t pulses = scan_parts(scan, visit.node, visit.items[0]),
            steps = scan_parts(scan, visit.node, visit.items[1]);
    bool *hits = scan_take(scan, (size_t)steps);
    euclid_fill(pulses, (size_t)steps, 0, hits);
    emit_morphed(scan, visit, (HitRow){hits, steps}, (HitRow){NULL, pulses});
}
NODE_TYPE(EUCLIDISH, "euclidish", "nnn", period_one_cycle, .scan = scan_euclidish,
          .yields = YIELDS_OTHER);
