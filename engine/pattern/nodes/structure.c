// Nodes that put patterns side by side, on top of each other, or in each other's place.
#include "engine/pattern/nodes/structure.h"

#include "engine/pattern/repeat/inference.h"

static void scan_nothing(Scan *scan, NodeVisit visit) {
    (void)scan, (void)visit;
}
NODE_TYPE(SILENCE, "silence", "", period_of_sources, .scan = scan_nothing);
// These two stand for a user function's parameter, and for a call that waits for it.
NODE_TYPE(STAND_IN, "x", "c", period_of_sources, .scan = scan_nothing);
NODE_TYPE(DEFERRED, "call", "c*", period_of_sources, .scan = scan_nothing);

static void scan_pure(Scan *scan, NodeVisit visit) {
    for (Slots slots = slots_of(scan, visit, 1); slots_next(scan, &slots);)
        scan_emit(scan, &slots.view, slots.whole, visit.items[0], visit.node->at);
}
NODE_TYPE(PURE, "pure", "c", period_one_cycle, .scan = scan_pure, .traits = TRAIT_CONSTANT);

static void scan_stack(Scan *scan, NodeVisit visit) {
    for (uint32_t i = 0; i < visit.node->count; i++)
        scan_pattern(scan, visit.node->items[i], visit.view);
}
NODE_TYPE(STACK, "stack", "s*", period_of_sources, .scan = scan_stack);

// Items: a string of mini-notation as it is usually read, and as it is read where truths are
// wanted. "10" is ten as a cutoff, but a hit and a rest as a rhythm. See readings.h.
static void scan_usual(Scan *scan, NodeVisit visit) {
    scan_pattern(scan, visit.items[0], visit.view);
}
NODE_TYPE(READINGS, "readings", "sp", period_of_sources, .scan = scan_usual,
          .traits = TRAIT_READINGS);

// Items: a pattern, and how many steps it counts as; see steps.h.
NODE_TYPE(STEPS, "steps", "sc", period_of_sources, .scan = scan_usual);

static void scan_cycle_number(Scan *scan, NodeVisit visit) {
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);)
        scan_emit(scan, &cycles.view, cycles.whole, value_int(cycles.index), visit.node->at);
}
NODE_TYPE(CYCLE_NUMBER, "cycle", "", period_unknown, .scan = scan_cycle_number,
          .yields = YIELDS_OTHER);

size_t bounds_find(Value bounds, int64_t position) {
    if (value_is_black(bounds))
        return (size_t)position;
    return FIRST_NOT_BEFORE(i, 0, bounds.object->count - 1,
                            bounds.object->items[i].num <= position);
}

// Items: the bounds, then the steps. In each cycle, every step plays its own cycle of that number.
static void scan_sequence(Scan *scan, NodeVisit visit) {
    Value bounds = visit.items[0];
    size_t count = visit.node->count - 1;
    int64_t total = bounds_start(bounds, count);
    Slots ticks = slots_of(scan, visit, total);
    if (ticks.index >= ticks.last)
        return;
    if (!value_is_black(bounds) &&
        !slots_fit(ticks.grid, (Wide)ticks.first - total, (Wide)ticks.last + total)) {
        scan_overflow(scan, visit.node);
        return;
    }
    int64_t cycle = floor_div(ticks.first, total), position = floor_mod(ticks.first, total);
    size_t index = bounds_find(bounds, position);
    int64_t from = ticks.first - position + bounds_start(bounds, index);
    while (from <= ticks.last && budget_spend(scan->budget, 1)) {
        int64_t length = bounds_start(bounds, index + 1) - bounds_start(bounds, index);
        Value step = visit.node->items[1 + index];
        slots_select(&ticks, from, from + length);
        if (step.object->op == NODE_PURE)
            scan_emit(scan, &ticks.view, ticks.whole, step.object->items[0], step.object->at);
        else if (step.object->op != NODE_SILENCE)
            scan_framed(scan, step, &ticks.view,
                        frame_within(ticks.grid, from - (Wide)cycle * length, length, 1));
        from += length;
        if (++index == count) {
            index = 0;
            cycle++;
        }
    }
}
NODE_TYPE(SEQUENCE, "seq", "cs*", period_by_cycle, .scan = scan_sequence);

// Items: from, to, and whether `to` is left out, as by `run`.
static void scan_count_up(Scan *scan, NodeVisit visit) {
    Rat from = value_rat(visit.items[0]), distance = rat_sub(value_rat(visit.items[1]), from);
    bool open = visit.items[2].num, down = distance.num < 0 && !open;
    Rat steps = rat_add(down ? rat_negate(distance) : distance, rat_int(!open));
    int64_t count =
        scan_parts(scan, visit.node, value_int(rat_valid(steps) ? rat_floor(steps) : INT64_MAX));
    if (count == 0)
        return;
    for (Slots slots = slots_of(scan, visit, count); slots_next(scan, &slots);) {
        int64_t index = floor_mod(slots.index, count);
        scan_emit(scan, &slots.view, slots.whole,
                  value_number(rat_add(from, rat_int(down ? -index : index))), visit.node->at);
    }
}
NODE_TYPE(COUNT_UP, "run", "nnc", period_one_cycle, .scan = scan_count_up, .yields = YIELDS_OTHER);

// Items: the body, a number, and the id of the variables that take it. This is how one patterned
// argument can act both before and after a transform, as `inside` needs.
static void scan_bind(Scan *scan, NodeVisit visit) {
    BoundValue bound = {visit.items[2].num, visit.items[1], scan->bound};
    scan->bound = &bound;
    scan_pattern(scan, visit.items[0], visit.view);
    scan->bound = bound.outer;
}
static Periodicity period_bind(Inference *inference, NodeVisit visit) {
    BoundValue bound = {visit.items[2].num, visit.items[1], inference->scan.bound};
    inference->scan.bound = &bound;
    Periodicity body = period_of_sources(inference, visit);
    inference->scan.bound = bound.outer;
    return body;
}
NODE_TYPE(BIND, "with", "snc", period_bind, .scan = scan_bind);

static void scan_variable(Scan *scan, NodeVisit visit) {
    const BoundValue *bound = scan->bound;
    while (bound && bound->id != visit.items[0].num)
        bound = bound->outer;
    if (bound)
        scan_emit_signal(scan, visit.view, bound->value, visit.node->at);
}
static Periodicity period_variable(Inference *inference, NodeVisit visit) {
    (void)inference, (void)visit;
    return periodicity_looping(RAT_ZERO);
}
NODE_TYPE(VARIABLE, "value", "c", period_variable, .scan = scan_variable, .yields = YIELDS_OTHER);
