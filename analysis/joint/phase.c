#include "analysis/joint/phase.h"

#include "analysis/joint/rhythm.h"
#include "engine/pattern/net_value.h"
#include "engine/pattern/nodes/structure.h"
#include "engine/pattern/numbers.h"
#include "engine/pattern/repeat/inference.h"

typedef struct {
    KeySet seen;
    ReaderVisitor visit;
    void *context;
} ReaderSearch;

static void find_readers(ReaderSearch *search, Value pattern, bool values_matter) {
    uintptr_t key[] = {(uintptr_t)pattern.num, values_matter};
    size_t seen = search->seen.keys.count;
    if (!value_is(pattern, VALUE_PATTERN) || !(node_traits(pattern) & (TRAIT_NET | TRAIT_LIVE)) ||
        key_set_add(&search->seen, key, sizeof key) < seen)
        return;
    const Object *node = pattern.object;
    if (node_types[node->op]->traits & (TRAIT_NET | TRAIT_LIVE))
        search->visit(search->context, node, values_matter);
    for (uint32_t i = 0; i < node->count; i++)
        find_readers(search, node->items[i], values_matter || rhythm_needs_values(node, i));
}

void pattern_each_reader(Value pattern, bool values_matter, ReaderVisitor visit, void *context) {
    ReaderSearch search = {.visit = visit, .context = context};
    find_readers(&search, pattern, values_matter);
    key_set_free(&search.seen);
}

typedef struct {
    Inference inference;
    const NetSource *sources;
    KeySet seen;
    Bytes read; // for each node seen, a bit for each NetSource beneath it
    bool out_of_step;
} PhaseSearch;

static bool reads(PhaseSearch *search, Value pattern, NetSource source) {
    if (!value_is(pattern, VALUE_PATTERN) || !(node_traits(pattern) & TRAIT_NET))
        return false;
    const Object *node = pattern.object;
    uint32_t index = key_set_add(&search->seen, &pattern, sizeof pattern);
    if (index == search->read.count) {
        VEC_PUSH(search->read, 0);
        unsigned read = node_types[node->op]->traits & TRAIT_NET
                            ? 1U << search->sources[net_value_index(node->items[0])]
                            : 0;
        for (uint32_t i = 0; i < node->count; i++)
            for (NetSource each = NET_IN_STATE; each <= NET_NEVER_LOOPS; each++)
                read |= (unsigned)reads(search, node->items[i], each) << each;
        search->read.items[index] = (uint8_t)read;
    }
    return search->read.items[index] >> source & 1;
}

// Whether all its values are surely whole numbers. Playing a pattern that many times as fast keeps
// its period.
static bool is_whole(Value value) {
    enum { LOOKED_INTO_MAX = 4096 };
    if (!value_is(value, VALUE_PATTERN))
        return value_is_int(value);
    const Object *node = value.object;
    if (node->op == NODE_COMBINE && node->size < LOOKED_INTO_MAX) {
        Arithmetic op = (Arithmetic)(node->items[2].num & ~ARITHMETIC_SWAPPED);
        return op >= ARITHMETIC_EQ || (op != ARITHMETIC_DIV && op != ARITHMETIC_POW &&
                                       is_whole(node->items[0]) && is_whole(node->items[1]));
    }
    if (node->op == NODE_PURE)
        return value_is_int(node->items[0]);
    if (node->op == NODE_SEQUENCE || node->op == NODE_FAST) {
        bool whole = node->size < LOOKED_INTO_MAX;
        for (uint32_t i = 0; whole && i < node->count; i++)
            whole = node_role(node_types[node->op], i) != ROLE_SOURCE || is_whole(node->items[i]);
        return whole;
    }
    if (node->op == NODE_MAP)
        return node->items[1].num != UNARY_ABS || is_whole(node->items[0]);
    return node->op == NODE_TOKENS || node->op == NODE_GATE || node->op == NODE_ACTIVE;
}

// How a node treats time.
typedef struct {
    bool known;
    Rat period;         // of what it does itself; zero if it does the same at all times
    Rat speed;          // of its sources; invalid if they may not read the state
    bool reads_present; // for an onset it reads its sources only then
} NodeTiming;

// A node that is not provided for here is taken to be out of step.
static NodeTiming timing_of(const Object *node) {
    const NodeType *type = node_types[node->op];
    bool constant = !(node_traits(value_object(node)) & TRAIT_PATTERNED);
    Value amount = node->count > 1 ? node->items[1] : BLACK;
    if (type->period == period_of_change || type->period == period_of_sources)
        return (NodeTiming){true, RAT_ZERO, RAT_ONE,
                            type->change || node->op == NODE_STACK || node->op == NODE_WHEN ||
                                node->op == NODE_SCALE || node->op == NODE_STEPS};
    if (type->period == period_by_cycle || type->period == period_one_cycle)
        return (NodeTiming){true, RAT_ONE, RAT_ONE, node->op == NODE_WITHIN};
    switch (node->op) {
    case NODE_PICK:
        return (NodeTiming){
            true, RAT_ONE,
            (node->items[2].num & ~PICK_CLAMPED) == PICK_RUNNING ? RAT_ONE : RAT_INVALID, false};
    case NODE_EVERY:
    case NODE_WHENMOD:
        return (NodeTiming){value_is_int(amount) && amount.num > 0, value_rat(amount), RAT_ONE,
                            true};
    case NODE_FAST:
        return constant ? (NodeTiming){true, RAT_ZERO, value_rat(amount), true}
                        : (NodeTiming){is_whole(amount), RAT_ONE, RAT_INVALID, false};
    case NODE_PLY:
        return (NodeTiming){is_whole(amount), RAT_ZERO, RAT_ONE, false};
    case NODE_LATE:
    case NODE_ECHO:
    case NODE_MATCHING:
        return (NodeTiming){true, RAT_ZERO, RAT_ONE, false};
    case NODE_EUCLID:
    case NODE_ZOOM:
    case NODE_RESTART:
    case NODE_BITE:
        return (NodeTiming){true, RAT_ONE, RAT_INVALID, false};
    default:
        return (NodeTiming){0};
    }
}

// `speed` is the pattern's own time for each cycle of the query's. Unless it is read only at the
// `present`, a part that has a lead-in may be heard long after that is over.
static Periodicity period_beneath(PhaseSearch *search, Value pattern, Rat speed, bool present) {
    if (!reads(search, pattern, NET_IN_STATE)) {
        Periodicity own = reads(search, pattern, NET_NEVER_LOOPS)
                              ? PERIODICITY_UNKNOWN
                              : periodicity_of(&search->inference, pattern);
        return own.always || present ? own : PERIODICITY_UNKNOWN;
    }
    const Object *node = pattern.object;
    bool is_reader = node_types[node->op]->traits & TRAIT_NET;
    NodeTiming timing = is_reader
                            ? (NodeTiming){rat_equal(speed, RAT_ONE), RAT_ZERO, RAT_ONE, false}
                            : timing_of(node);
    search->out_of_step |= !timing.known || !budget_spend(search->inference.scan.budget, 1);
    if (search->out_of_step)
        return PERIODICITY_UNKNOWN;
    Periodicity all = node_types[node->op]->traits & TRAIT_RANDOM
                          ? PERIODICITY_UNKNOWN
                          : periodicity_looping(timing.period);
    for (uint32_t i = 0; i < node->count; i++) {
        if (!value_is(node->items[i], VALUE_PATTERN))
            continue;
        char role = node_role(node_types[node->op], i);
        bool is_source = role == ROLE_SOURCE || role == ROLE_RHYTHM;
        Rat own_speed = is_source ? timing.speed : RAT_ONE;
        // An argument is asked for pieces, whose events may have begun long before.
        bool own_present = present && timing.reads_present &&
                           (is_source || !reads(search, node->items[i], NET_IN_STATE));
        Periodicity own =
            period_beneath(search, node->items[i], rat_mul(speed, own_speed), own_present);
        all = periodicity_together(all, rat_valid(own_speed) ? periodicity_at_speed(own, own_speed)
                                                             : own);
    }
    return all;
}

Phase phase_of(Query *query, Value pattern, const NetSource *sources) {
    PhaseSearch search = {.inference.scan = scan_start(query), .sources = sources};
    Phase phase = {period_beneath(&search, pattern, RAT_ONE, true),
                   reads(&search, pattern, NET_IN_STATE), search.out_of_step};
    if (query->budget->steps_left < 0)
        phase.periodicity = PERIODICITY_UNKNOWN;
    key_set_free(&search.inference.seen);
    VEC_FREE(search.inference.known);
    key_set_free(&search.seen);
    VEC_FREE(search.read);
    return phase;
}
