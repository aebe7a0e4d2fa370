#include "analysis/joint/rhythm.h"

#include "engine/pattern/node.h"
#include "engine/pattern/nodes/signals.h"
#include "engine/pattern/numbers.h"

// What the nodes above want of a pattern.
typedef enum {
    WANT_ONSETS,   // its events' times alone
    WANT_KINDS,    // also values of the usual kind, since some arithmetic is still done on them
    WANT_PRESENCE, // only that it has such a value when another pattern's event asks
} RhythmNeed;

typedef struct {
    Maker maker;
    KeySet seen;
    VEC(Value) made;
} Simplifier;

static Arithmetic arithmetic_of(const Object *combine) {
    return (Arithmetic)(combine->items[2].num & ~ARITHMETIC_SWAPPED);
}

// Arithmetic that has a result for any two numbers.
static bool never_fails(const Object *combine) {
    Arithmetic op = arithmetic_of(combine);
    Value right = combine->items[1];
    if (op == ARITHMETIC_DIV || op == ARITHMETIC_MOD)
        return combine->items[2].num == op && value_is_numeric(right) && value_double(right) != 0;
    return op != ARITHMETIC_POW && op != ARITHMETIC_GCD && op != ARITHMETIC_AT;
}

// A node that is not listed keeps all that is beneath it.
bool rhythm_needs_values(const Object *node, size_t item) {
    char role = node_role(node_types[node->op], item);
    switch (node->op) {
    case NODE_COMBINE:
        return !never_fails(node);
    case NODE_RANGE:
        return item > 0 && node->items[3].num;
    case NODE_TRANSPOSE:
    case NODE_SCALE_TRANSPOSE:
    case NODE_SHIFT_PAN:
    case NODE_PAIR:
        return false;
        // clang-format off
    case NODE_STACK: case NODE_SEQUENCE: case NODE_PICK: case NODE_BIND: case NODE_FAST:
    case NODE_SLOW: case NODE_LATE: case NODE_EARLY: case NODE_REV: case NODE_PALINDROME:
    case NODE_ITER: case NODE_REPEAT_CYCLES: case NODE_ZOOM: case NODE_COMPRESS: case NODE_LINGER:
    case NODE_RIBBON: case NODE_EUCLID: case NODE_WHEN: case NODE_EVERY: case NODE_WHENMOD:
    case NODE_WITHIN: case NODE_CHUNK: case NODE_MASK: case NODE_STRUCT: case NODE_PLY:
    case NODE_NTH_PART: case NODE_PRESS: case NODE_RESTART: case NODE_BITE: case NODE_ECHO:
    case NODE_ROT: case NODE_CONTROL: case NODE_MAP: case NODE_CHOP: case NODE_STRIATE:
    case NODE_STRIATE_BY: case NODE_SLICE: case NODE_FIT: case NODE_SCALE: case NODE_DEGRADE:
    case NODE_CHOOSE: case NODE_CHOOSE_CYCLES: case NODE_SHUFFLE: case NODE_SEED:
    case NODE_READINGS: case NODE_STEPS: case NODE_FOLLOW: case NODE_AS: case NODE_IN_SCALE:
    case NODE_SLICE_AT: case NODE_PLAY_FOR:
        // clang-format on
        return role != ROLE_SOURCE && role != ROLE_VALUES;
    default:
        return true;
    }
}

static bool has_plain_arguments(const Object *node) {
    return !(node_traits(value_object(node)) & TRAIT_PATTERNED);
}

// Whether it surely has a value at every time.
static bool is_total(Value pattern) {
    enum { LOOKED_INTO_MAX = 256 }; // nodes; shared ones could make it take for ever
    if (!value_is(pattern, VALUE_PATTERN))
        return true;
    const Object *node = pattern.object;
    bool total = node->op == NODE_SEQUENCE || node->op == NODE_CONTROL ||
                 ((node->op == NODE_FAST || node->op == NODE_LATE) && has_plain_arguments(node));
    if (node->op == NODE_COMBINE || node->op == NODE_RANGE || node->op == NODE_MAP)
        total = (node_traits(pattern) & TRAIT_SIGNAL) && !(node_traits(pattern) & TRAIT_WORDS);
    for (uint32_t i = 0; total && i < node->count; i++)
        total = node->size < LOOKED_INTO_MAX && is_total(node->items[i]) &&
                (node->op == NODE_SEQUENCE || !value_is(node->items[i], VALUE_PATTERN) ||
                 !rhythm_needs_values(node, i));
    return total || node->op == NODE_PURE || node->op == NODE_WAVE;
}

static bool is_signal_leaf(const Object *node) {
    return (node_types[node->op]->traits & TRAIT_SIGNAL) &&
           !strchr(node_types[node->op]->roles, ROLE_SOURCE) && has_plain_arguments(node);
}

// What `sometimes` makes: the events that the dice drop, beside those that they keep.
static bool are_halves(Value a, Value b) {
    if (!node_is(a, NODE_DEGRADE) || !node_is(b, NODE_DEGRADE))
        return false;
    for (size_t i = 0; i < 3; i++)
        if (!value_equal(a.object->items[i], b.object->items[i]))
            return false;
    return a.object->items[3].num != b.object->items[3].num && is_total(a.object->items[1]);
}

// A simpler pattern for a node whose items have been simplified, or BLACK.
static Value shortcut(const Object *node, const Value *items, RhythmNeed want) {
    bool alike = true;
    switch (node->op) {
    case NODE_READINGS:
    case NODE_STEPS:
    case NODE_FOLLOW:
        return items[0];
    case NODE_FAST:
    case NODE_LATE:
    case NODE_SEED:
        return node_is(items[0], NODE_WAVE) && has_plain_arguments(node) ? items[0] : BLACK;
    case NODE_STACK:
        return node->count == 2 && are_halves(items[0], items[1]) ? items[0].object->items[0]
                                                                  : BLACK;
    case NODE_CHOOSE:
    case NODE_CHOOSE_CYCLES:
        for (uint32_t i = 2; i < node->count; i++)
            alike &= want == WANT_PRESENCE
                         ? is_total(items[i])
                         : node->op == NODE_CHOOSE_CYCLES && node_is(items[i], NODE_PURE);
        return alike ? items[2] : BLACK;
    default:
        return BLACK;
    }
}

static Value simplify(Simplifier *simplifier, Value pattern, RhythmNeed want);

static RhythmNeed want_of_item(const Object *node, size_t item, RhythmNeed want) {
    const NodeType *type = node_types[node->op];
    if (type->change && item > 0)
        return WANT_PRESENCE;
    bool works_on_values = type->yields != YIELDS_SAME && node->op != NODE_ECHO;
    // Other nodes may look at when a signal's value starts.
    if (want == WANT_PRESENCE && !type->change && node->op != NODE_FAST)
        return WANT_KINDS;
    return want == WANT_ONSETS && works_on_values ? WANT_KINDS : want;
}

static Value simplify_node(Simplifier *simplifier, const Object *node, RhythmNeed want) {
    if (is_signal_leaf(node))
        return NODE(&simplifier->maker, WAVE, value_int(WAVE_SQUARE));
    if (want == WANT_ONSETS && node->op == NODE_COMBINE && node->items[2].num == ARITHMETIC_SET &&
        is_total(value_is(node->items[1], VALUE_PATTERN)
                     ? simplify(simplifier, node->items[1], WANT_PRESENCE)
                     : node->items[1]))
        return simplify(simplifier, node->items[0], want);
    Value *items = memory_copied(node->items, node->count, sizeof *items);
    bool changed = false;
    for (uint32_t i = 0; i < node->count; i++) {
        if (value_is(items[i], VALUE_PATTERN) && !rhythm_needs_values(node, i))
            items[i] = simplify(simplifier, items[i], want_of_item(node, i, want));
        changed |= !value_equal(items[i], node->items[i]);
    }
    Value simpler = shortcut(node, items, want);
    if (value_is_black(simpler))
        simpler = changed ? node_make(&simplifier->maker, node->op, items, node->count)
                          : value_object(node);
    free(items);
    return simpler;
}

static Value simplify(Simplifier *simplifier, Value pattern, RhythmNeed want) {
    uintptr_t key[] = {(uintptr_t)pattern.object, want};
    uint32_t index = key_set_add(&simplifier->seen, key, sizeof key);
    if (index == simplifier->made.count) {
        VEC_PUSH(simplifier->made, BLACK);
        Value made = simplify_node(simplifier, pattern.object, want);
        simplifier->made.items[index] = made;
    }
    return simplifier->made.items[index];
}

Value rhythm_alone(Store *store, Value pattern) {
    Failure failure = {0};
    Simplifier simplifier = {.maker = {.store = store, .failure = &failure}};
    Value rhythm = simplify(&simplifier, pattern, WANT_ONSETS);
    key_set_free(&simplifier.seen);
    VEC_FREE(simplifier.made);
    return simplifier.maker.failed ? pattern : rhythm;
}
