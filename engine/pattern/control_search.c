#include "engine/pattern/control_search.h"

#include "engine/pattern/numbers.h"
#include "engine/pattern/scan.h"

typedef struct {
    KeySet seen;
    void (*visit)(void *context, ControlUse use);
    void *context;
} ControlWalk;

static void find_controls(ControlWalk *walk, Value pattern) {
    size_t seen = walk->seen.keys.count;
    if (!value_is(pattern, VALUE_PATTERN) || !(node_traits(pattern) & TRAIT_CONTROLS) ||
        key_set_add(&walk->seen, &pattern, sizeof pattern) < seen)
        return;
    const Object *node = pattern.object;
    if (node->op == NODE_CONTROL) {
        Value values = node->items[0], key = node->items[1];
        ControlId id = value_is(key, VALUE_TEXT) ? CONTROL_CUSTOM : (ControlId)key.num;
        walk->visit(walk->context,
                    (ControlUse){id, id == CONTROL_CUSTOM ? value_string(key) : control_name(id),
                                 node_is(values, NODE_PURE) ? values.object->items[0] : BLACK,
                                 node->at});
    }
    for (uint32_t i = 0; i < node->count; i++)
        find_controls(walk, node->items[i]);
}

void pattern_each_control(Value pattern, void (*visit)(void *context, ControlUse use),
                          void *context) {
    ControlWalk walk = {.visit = visit, .context = context};
    find_controls(&walk, pattern);
    key_set_free(&walk.seen);
}

void pattern_each_layer(Store *store, Value pattern, void (*visit)(void *context, Value layer),
                        void *context) {
    const Value *items = pattern.object->items;
    if (node_is(pattern, NODE_COMBINE) && items[2].num == ARITHMETIC_SET &&
        value_is(items[1], VALUE_PATTERN)) {
        pattern_each_layer(store, items[0], visit, context);
        pattern = items[1];
    }
    Maker maker = {.store = store, .failure = &(Failure){0}, .at = pattern.object->at};
    Value timed = node_traits(pattern) & TRAIT_SIGNAL
                      ? NODE(&maker, COMBINE, pattern_of_control(store, CONTROL_N, 0), pattern,
                             value_int(ARITHMETIC_SET))
                      : pattern;
    visit(context, maker.failed ? pattern : timed);
}

bool pattern_is_constant(Value pattern) {
    return node_traits(pattern) & TRAIT_CONSTANT;
}

Value pattern_of_control(Store *store, ControlId id, int64_t number) {
    Maker maker = {.store = store, .failure = &(Failure){0}};
    return NODE(&maker, CONTROL, value_int(number), value_int(id));
}

EventList pattern_at(Query *query, Value pattern, Rat time) {
    Scan scan = scan_start(query);
    scan.reads_signals_now = true;
    scan_pattern(&scan, pattern, &(ScanView){FRAME_IDENTITY, {time, time}, .point = true});
    if (query->budget->steps_left >= 0)
        return (EventList){scan.events, scan.count};
    failure_set(&query->budget->failure, pattern.object->at,
                "this pattern is too dense for the desk, which reads it for every block of sound");
    return (EventList){0};
}
