#include "engine/pattern/node.h"

#include "engine/pattern/numbers.h"

#include <assert.h>
#include <stdio.h>

#define NODE_ADDRESS(name) &name##_node,
const NodeType *const node_types[NODE_OPS] = {NODE_LIST(NODE_ADDRESS)};

char node_role(const NodeType *type, size_t item) {
    const char *role = type->roles;
    for (; item > 0 && role[0] && role[1] != ROLE_MORE; item--)
        role++;
    return *role;
}

Value node_silence(Maker *maker) {
    return store_object(maker->store, VALUE_PATTERN, NODE_SILENCE, NULL, 0, NOWHERE, value_int(0));
}

Value maker_fail(Maker *maker, SourceSpan at, const char *format, ...) {
    char message[FAILURE_MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    failure_set(maker->failure, at.length > 0 ? at : maker->at, "%s", message);
    maker->failed = true;
    return node_silence(maker);
}

bool maker_spend(Maker *maker, int64_t steps) {
    if (!maker->failed && (maker->steps += steps) > MAKING_STEPS_MAX)
        maker_fail(maker, NOWHERE, "making this pattern takes more than the limit of %d steps",
                   MAKING_STEPS_MAX);
    return !maker->failed;
}

Value maker_object(Maker *maker, ValueKind kind, unsigned op, const Value *items, size_t count,
                   Value derived) {
    if (!maker_spend(maker, 1 + (int64_t)count / 4))
        return node_silence(maker);
    Value made = store_object(maker->store, kind, op, items, count, maker->at, derived);
    if (made.object->depth > VALUE_DEPTH_MAX)
        return maker_fail(maker, NOWHERE, "this pattern is nested deeper than the limit of %d",
                          VALUE_DEPTH_MAX);
    if (made.object->size > PATTERN_SIZE_MAX)
        return maker_fail(maker, NOWHERE, "this pattern has grown past the limit of %d parts",
                          PATTERN_SIZE_MAX);
    return made;
}

static bool is_joined(char role) {
    return role == ROLE_JOINED || role == ROLE_JOINED_NUMBER;
}

size_t node_next_joined(const Object *node, size_t item) {
    for (const char *roles = node_types[node->op]->roles; roles[item]; item++)
        if (is_joined(roles[item]) && value_is(node->items[item], VALUE_PATTERN))
            return item;
    return node->count;
}

Value plain_of(Value pattern) {
    Value usual =
        node_without_steps(node_is(pattern, NODE_READINGS) ? pattern.object->items[0] : pattern);
    return node_is(usual, NODE_PURE) ? usual.object->items[0] : pattern;
}

Value counting_cycles(Maker *maker, Value count) {
    return NODE(maker, SLOW, NODE(maker, COUNT_UP, value_int(0), count, value_bool(true)), count);
}

Value node_steady(Maker *maker, Value pattern) {
    return node_traits(pattern) & TRAIT_SMOOTH ? NODE(maker, STRUCT, value_int(1), pattern)
                                               : pattern;
}

static Value settle_argument(Maker *maker, char role, Value item) {
    item = node_without_steps(plain_of(item));
    if (is_joined(role))
        item = node_steady(maker, item);
    if (value_is(item, VALUE_PATTERN) || role == ROLE_JOINED || role == ROLE_SAMPLED)
        return item;
    if (!number_from(item, &item) || (role == ROLE_JOINED_NUMBER && !number_make_exact(&item)))
        return maker_fail(maker, NOWHERE, "expected a number of ordinary size");
    return item;
}

static Value settle(Maker *maker, char role, Value item) {
    switch (role) {
    case ROLE_CONSTANT:
        return item;
    case ROLE_SOURCE:
    case ROLE_RHYTHM:
    case ROLE_VALUES:
    case ROLE_OTHER:
        return value_is(item, VALUE_PATTERN) ? item : NODE(maker, PURE, item);
    default:
        return settle_argument(maker, role, item);
    }
}

static uint64_t traits_of(NodeOp op, const Value *items, size_t count) {
    const NodeType *type = node_types[op];
    uint64_t traits = type->traits, all = 0, valued = 0;
    for (size_t i = 0; i < count; i++) {
        char role = node_role(type, i);
        uint64_t own = node_traits(items[i]);
        all |= own;
        if (role == ROLE_SOURCE || role == ROLE_RHYTHM)
            traits |= own & (TRAIT_SIGNAL | TRAIT_SMOOTH);
        else if (!is_joined(role))
            traits |= own & TRAIT_SMOOTH;
        else if (value_is(items[i], VALUE_PATTERN))
            traits |= TRAIT_PATTERNED;
        if (role == ROLE_SOURCE || role == ROLE_VALUES)
            valued |= own;
    }
    traits |= all & (TRAIT_LIVE | TRAIT_RANDOM | TRAIT_NET);
    if (type->yields != YIELDS_CONTROLS)
        traits |= all & TRAIT_FOLLOWED;
    if (!(traits & TRAIT_SIGNAL))
        traits &= ~(uint64_t)TRAIT_SMOOTH;
    if (type->yields == YIELDS_SAME)
        traits |= valued & (TRAIT_WORDS | TRAIT_CONTROLS | TRAIT_READINGS);
    if (type->yields == YIELDS_CONTROLS || (type->yields == YIELDS_WORKED && all & TRAIT_CONTROLS))
        traits |= TRAIT_CONTROLS;
    if (op == NODE_PURE && value_is_object(items[0]))
        traits |= TRAIT_WORDS;
    if (op == NODE_CONTROL || op == NODE_READINGS || op == NODE_STEPS)
        traits |= node_traits(items[0]) & TRAIT_CONSTANT;
    return traits;
}

static bool is_exact(Value value) {
    return value_is(value, VALUE_NUMBER);
}

// Folds a constant `fast` or `late` into one directly beneath it. BLACK if there is nothing to do.
static Value fold_time(Maker *maker, NodeOp op, Value source, Rat amount) {
    if (rat_equal(amount, op == NODE_FAST ? RAT_ONE : RAT_ZERO))
        return source;
    if (!node_is(source, op) || !is_exact(source.object->items[1]))
        return BLACK;
    Rat inner = value_rat(source.object->items[1]);
    Rat both = op == NODE_FAST ? rat_mul(inner, amount) : rat_add(inner, amount);
    if (!rat_valid(both))
        return maker_fail(maker, NOWHERE,
                          "this pattern's %s has passed the limit of exact time (64 bits)",
                          op == NODE_FAST ? "speed" : "shift");
    return node_make(maker, op, (Value[]){source.object->items[0], value_number(both)}, 2);
}

static Value normal_time(Maker *maker, NodeOp op, Value source, Rat amount) {
    if (op == NODE_EARLY)
        return NODE(maker, LATE, source, value_number(rat_negate(amount)));
    if (op == NODE_LATE)
        return fold_time(maker, op, source, amount);
    if (amount.num == 0)
        return node_silence(maker);
    if (op == NODE_SLOW)
        return NODE(maker, FAST, source, value_number(rat_div(RAT_ONE, amount)));
    if (amount.num > 0)
        return fold_time(maker, op, source, amount);
    Value forwards = NODE(maker, FAST, source, value_number(rat_negate(amount)));
    return NODE(maker, REV, forwards);
}

static bool sets_constant(Value pattern) {
    const Value *items = pattern.object->items;
    return node_is(pattern, NODE_COMBINE) && items[2].num == ARITHMETIC_SET &&
           node_is(items[1], NODE_CONTROL) && (node_traits(items[1]) & TRAIT_CONSTANT);
}

// Whether the same constant control has been set already, and only time has changed since.
static bool has_control(Value pattern, Value control) {
    for (;; pattern = pattern.object->items[0]) {
        if (sets_constant(pattern)) {
            Value set = pattern.object->items[1];
            if (value_equal(set.object->items[1], control.object->items[1]))
                return value_equal(set, control);
        } else if (!node_is(pattern, NODE_REV) && !node_is(pattern, NODE_FAST) &&
                   !node_is(pattern, NODE_LATE)) {
            return false;
        }
    }
}

// What the items of a node add to each pitch; invalid unless that is one exact number.
static Rat pitch_shift(NodeOp op, const Value *items) {
    if (!is_exact(items[1]) ||
        (op == NODE_COMBINE && items[2].num != ARITHMETIC_ADD && items[2].num != ARITHMETIC_SUB))
        return RAT_INVALID;
    bool down = op == NODE_COMBINE && items[2].num == ARITHMETIC_SUB;
    return down ? rat_negate(value_rat(items[1])) : value_rat(items[1]);
}

// So that a token can be sent up a fifth and down again for ever.
static Value fold_shifts(Maker *maker, NodeOp op, const Value *items, size_t count) {
    if (!node_is(items[0], op))
        return BLACK;
    const Value *inner = items[0].object->items;
    Rat both = rat_add(pitch_shift(op, inner), pitch_shift(op, items));
    if (!rat_valid(both))
        return BLACK;
    return node_make(maker, op, (Value[]){inner[0], value_number(both), value_int(ARITHMETIC_ADD)},
                     count);
}

// A simpler pattern that is the same, or BLACK.
static Value normal_form(Maker *maker, NodeOp op, const Value *items, size_t count) {
    switch (op) {
    case NODE_STACK:
        return count == 0 ? node_silence(maker) : count == 1 ? items[0] : BLACK;
    case NODE_SEQUENCE:
        return count == 1 ? node_silence(maker) : count == 2 ? items[1] : BLACK;
    case NODE_SCALE_TRANSPOSE:
        return value_is_int(items[1]) && node_is(items[0], op) &&
                       value_is_int(items[0].object->items[1])
                   ? fold_shifts(maker, op, items, count)
                   : BLACK;
    case NODE_REV:
        if (node_is(items[0], NODE_SILENCE))
            return items[0];
        return node_is(items[0], NODE_REV) ? items[0].object->items[0] : BLACK;
    case NODE_DEGRADE: // the same dice fall the same way
        for (size_t i = 1; i < count; i++)
            if (!node_is(items[0], op) || !value_equal(items[i], items[0].object->items[i]))
                return BLACK;
        return items[0];
    case NODE_COMBINE:
        if (node_is(items[0], NODE_CYCLE_NUMBER) && items[2].num == ARITHMETIC_MOD &&
            value_is_int(items[1]) && items[1].num > 0 && items[1].num <= PARTS_MAX)
            return counting_cycles(maker, items[1]); // which is known to repeat
        if (items[2].num == ARITHMETIC_SET && node_is(items[1], NODE_CONTROL))
            return has_control(items[0], items[1]) ? items[0] : BLACK;
        return fold_shifts(maker, op, items, count);
    case NODE_TRANSPOSE:
        return fold_shifts(maker, op, items, count);
    case NODE_FAST:
    case NODE_SLOW:
    case NODE_LATE:
    case NODE_EARLY:
        if (node_is(items[0], NODE_SILENCE))
            return items[0];
        return is_exact(items[1]) ? normal_time(maker, op, items[0], value_rat(items[1])) : BLACK;
    default:
        return BLACK;
    }
}

Value node_make(Maker *maker, NodeOp op, Value *items, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count && !maker->failed; i++)
        if (op != NODE_STACK || !node_is(items[i], NODE_SILENCE))
            items[kept++] = settle(maker, node_role(node_types[op], i), items[i]);
    assert(!node_types[op]->scan != !node_types[op]->change);
    assert(maker->failed || strchr(node_types[op]->roles, ROLE_MORE) ||
           (kept == strlen(node_types[op]->roles) && kept <= NODE_ARGUMENTS_MAX));
    if (maker->failed)
        return node_silence(maker);
    Value simpler = normal_form(maker, op, items, kept);
    if (!value_is_black(simpler))
        return simpler;
    return maker_object(maker, VALUE_PATTERN, op, items, kept,
                        value_int((int64_t)traits_of(op, items, kept)));
}

Value node_bounds(Maker *maker, const Rat *weights, size_t count) {
    Rat scale = RAT_ONE, total = RAT_ZERO;
    bool equal = true;
    for (size_t i = 0; weights && i < count; i++) {
        scale = rat_lcm(scale, rat_int(weights[i].den));
        equal &= rat_equal(weights[i], weights[0]);
    }
    if (equal)
        return BLACK;
    Value *bounds = NEW(Value, count);
    for (size_t i = 0; i < count; i++) {
        total = rat_add(total, rat_mul(weights[i], scale));
        bounds[i] = value_int(total.num);
    }
    Value tuple = rat_valid(total)
                      ? store_tuple(maker->store, bounds, count)
                      : maker_fail(maker, NOWHERE, "these weights pass the limit of exact time");
    free(bounds);
    return tuple;
}

Value node_sequence(Maker *maker, const Value *steps, const Rat *weights, size_t count) {
    Value *items = NEW(Value, count + 1);
    items[0] = node_bounds(maker, weights, count);
    for (size_t i = 0; i < count; i++)
        items[i + 1] = steps[i];
    Value sequence = node_make(maker, NODE_SEQUENCE, items, count + 1);
    free(items);
    return sequence;
}

// What a search that gives up misses is still caught when it is played.
static const Object *find_misfit(Value pattern, bool (*accept)(Value), int *visits_left) {
    if (!(node_traits(pattern) & TRAIT_WORDS) || --*visits_left < 0)
        return NULL;
    const Object *node = pattern.object, *misfit = NULL;
    if (node->op == NODE_PURE)
        return accept(node->items[0]) ? NULL : node;
    for (size_t i = 0; i < node->count && !misfit; i++) {
        if (node_takes_values(node, i))
            misfit = find_misfit(node->items[i], accept, visits_left);
    }
    return misfit;
}

const Object *node_find_misfit(Value pattern, bool (*accept)(Value value)) {
    int visits_left = 2 * PARTS_MAX;
    return find_misfit(pattern, accept, &visits_left);
}
