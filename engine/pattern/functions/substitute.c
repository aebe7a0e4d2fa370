#include "engine/pattern/functions/function.h"

// Patterns share their parts, so each is rebuilt once however often it is reached.
typedef struct {
    Maker maker;
    Value from, to;
    KeySet seen;
    VEC(Value) results;
} Substitution;

static Value substituted(Substitution *substitution, Value value) {
    if (value_equal(value, substitution->from))
        return substitution->to;
    if (!value_is(value, VALUE_PATTERN) && !value_is(value, VALUE_TUPLE))
        return value;
    uint32_t index = key_set_add(&substitution->seen, &value, sizeof value);
    if (index < substitution->results.count)
        return substitution->results.items[index];
    VEC_PUSH(substitution->results, value);
    const Object *object = value.object;
    Value *items = NEW(Value, object->count + 1);
    bool changed = false;
    for (uint32_t i = 0; i < object->count; i++) {
        Value item = object->items[i];
        // The numbers and words inside a pattern are not colours of their own.
        bool is_kept = object->kind == VALUE_PATTERN && !value_is(item, VALUE_PATTERN);
        items[i] = is_kept ? item : substituted(substitution, item);
        changed |= items[i].num != item.num || items[i].tag != item.tag;
    }
    Maker *maker = &substitution->maker;
    if (changed)
        value = object->kind == VALUE_PATTERN
                    ? node_make(maker, object->op, items, object->count)
                    : maker_object(maker, VALUE_TUPLE, object->op, items, object->count, BLACK);
    free(items);
    return substitution->results.items[index] = value;
}

bool pattern_substitute(Store *store, Value value, Value from, Value to, Value *result,
                        Failure *failure) {
    Substitution substitution = {{.store = store, .failure = failure}, .from = from, .to = to};
    *result = substituted(&substitution, value);
    key_set_free(&substitution.seen);
    VEC_FREE(substitution.results);
    return !substitution.maker.failed;
}
