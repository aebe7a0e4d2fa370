// Nodes that throw dice. A throw is a hash of the seed, which dice they are, and the node's own
// time, in integers, so it is the same on every machine and in every order of asking.
#include "engine/base/hash.h"
#include "engine/pattern/nodes/signals.h"
#include "engine/pattern/nodes/structure.h"
#include "engine/pattern/repeat/inference.h"

static uint64_t throw_in_cycle(const Scan *scan, int64_t dice, int64_t cycle, uint64_t position) {
    return hash_mix(hash_mix(scan->seed + (uint64_t)dice, (uint64_t)cycle), position);
}

static uint64_t throw_at(Scan *scan, const NodeVisit *visit, int64_t dice, Rat time) {
    enum { POSITION_BITS = 30 };
    Moment moment = frame_locate(visit->view->frame, time);
    if (moment.den == 0 || moment.den >> (127 - POSITION_BITS) != 0)
        return scan_overflow(scan, visit->node);
    Wide scaled = moment.rest << POSITION_BITS;
    uint64_t position = wide_fits(scaled) && wide_fits(moment.den)
                            ? (uint64_t)scaled / (uint64_t)moment.den
                            : (uint64_t)(scaled / moment.den);
    return throw_in_cycle(scan, dice, moment.cycle, position);
}

static double as_share(uint64_t thrown) {
    return (double)(thrown >> 11) * 0x1p-53;
}

static int64_t as_index(uint64_t thrown, int64_t count) {
    return (int64_t)(((Wide)(thrown >> 1) * count) >> 63);
}

static void scan_rand(Scan *scan, NodeVisit visit) {
    uint64_t thrown = throw_at(scan, &visit, visit.items[0].num, visit.view->window.begin);
    scan_emit_signal(scan, visit.view, value_real(as_share(thrown)), visit.node->at);
}
NODE_TYPE(RAND, "rand", "c", period_unknown, .scan = scan_rand, .yields = YIELDS_OTHER,
          .traits = TRAIT_SIGNAL | TRAIT_SMOOTH | TRAIT_RANDOM);

static void scan_perlin(Scan *scan, NodeVisit visit) {
    Moment moment = frame_locate(visit.view->frame, visit.view->window.begin);
    if (moment.den == 0 || moment.cycle == INT64_MAX) {
        scan_overflow(scan, visit.node);
        return;
    }
    double from = as_share(throw_in_cycle(scan, DICE_RAND, moment.cycle, 0));
    double to = as_share(throw_in_cycle(scan, DICE_RAND, moment.cycle + 1, 0));
    double x = moment_fraction(moment), eased = x * x * x * (x * (6 * x - 15) + 10);
    double height =
        visit.node->op == NODE_BERLIN ? (from + x * to) / 2 : from + eased * (to - from);
    scan_emit_signal(scan, visit.view, value_real(height), visit.node->at);
}
NODE_TYPE(PERLIN, "perlin", "", period_unknown, .scan = scan_perlin, .yields = YIELDS_OTHER,
          .traits = TRAIT_SIGNAL | TRAIT_SMOOTH | TRAIT_RANDOM);
NODE_TYPE(BERLIN, "berlin", "", period_unknown, .scan = scan_perlin, .yields = YIELDS_OTHER,
          .traits = TRAIT_SIGNAL | TRAIT_SMOOTH | TRAIT_RANDOM);

// Items: source, chance, dice, and whether just the events that would be dropped are kept.
static bool change_degrade(Scan *scan, const NodeVisit *visit, Event *event) {
    uint64_t thrown = throw_at(scan, visit, visit->items[2].num, view_onset(visit->view, event));
    return (as_share(thrown) < value_double(visit->items[1])) == (bool)visit->items[3].num;
}
NODE_TYPE(DEGRADE, "degradeBy", "svcc", period_of_change, .change = change_degrade,
          .traits = TRAIT_RANDOM | TRAIT_SMOOTH);

// Items, for both kinds of choice: dice, the bounds of the weights, then the choices.
static Value chosen(const Object *node, uint64_t thrown) {
    Value bounds = node->items[1];
    int64_t total = bounds_start(bounds, node->count - 2);
    return node->items[2 + bounds_find(bounds, as_index(thrown, total))];
}

static void scan_choose(Scan *scan, NodeVisit visit) {
    if (visit.view->onsets)
        return;
    uint64_t thrown = throw_at(scan, &visit, visit.items[0].num, visit.view->window.begin);
    for (size_t i = scan_pieces(scan, chosen(visit.node, thrown), visit.view); i < scan->count; i++)
        scan->events[i].whole = (Span){RAT_INVALID, RAT_INVALID};
}
static Periodicity period_choice(Inference *inference, NodeVisit visit) {
    return periodicity_both(period_of_sources(inference, visit), PERIODICITY_UNKNOWN);
}
NODE_TYPE(CHOOSE, "choose", "ccs*", period_choice, .scan = scan_choose,
          .traits = TRAIT_SIGNAL | TRAIT_SMOOTH | TRAIT_RANDOM);

static void scan_choose_cycles(Scan *scan, NodeVisit visit) {
    for (Slots cycles = slots_of(scan, visit, 1); slots_next(scan, &cycles);)
        scan_pattern(scan,
                     chosen(visit.node, throw_in_cycle(scan, visit.items[0].num, cycles.index, 0)),
                     &cycles.view);
}
NODE_TYPE(CHOOSE_CYCLES, "chooseCycles", "ccs*", period_choice, .scan = scan_choose_cycles,
          .traits = TRAIT_RANDOM);

// Where a Fisher-Yates shuffle sends `position`.
static int64_t shuffled(Scan *scan, int64_t cycle, int64_t position, int64_t count) {
    budget_spend(scan->budget, count / 8);
    for (int64_t i = count - 1; i > 0; i--) {
        int64_t other = as_index(throw_in_cycle(scan, DICE_SHUFFLE, cycle, (uint64_t)i), i + 1);
        if (position == other)
            return i;
        if (position == i)
            position = other;
    }
    return position;
}

// Items: source, slices, and whether a slice may come more than once.
static void scan_shuffle(Scan *scan, NodeVisit visit) {
    int64_t count = scan_parts(scan, visit.node, visit.items[1]);
    if (count == 0)
        return;
    for (Slots slots = slots_of(scan, visit, count); slots_next(scan, &slots);) {
        int64_t cycle = floor_div(slots.index, count), position = floor_mod(slots.index, count);
        int64_t slice =
            visit.items[2].num
                ? as_index(throw_in_cycle(scan, DICE_SHUFFLE, cycle, (uint64_t)position), count)
                : shuffled(scan, cycle, position, count);
        scan_framed(scan, visit.items[0], &slots.view,
                    frame_within(slots.grid, position - slice, count, 1));
    }
}
static Periodicity period_shuffle(Inference *inference, NodeVisit visit) {
    return periodicity_both(period_by_cycle(inference, visit), PERIODICITY_UNKNOWN);
}
NODE_TYPE(SHUFFLE, "shuffle", "snc", period_shuffle, .scan = scan_shuffle, .traits = TRAIT_RANDOM);

static void scan_seed(Scan *scan, NodeVisit visit) {
    uint64_t outer = scan->seed;
    if (visit.items[1].num != 0)
        scan->seed = hash_mix(outer, value_hash(visit.items[1]));
    scan_pattern(scan, visit.items[0], visit.view);
    scan->seed = outer;
}
NODE_TYPE(SEED, "seed", "sn", period_of_sources, .scan = scan_seed);
