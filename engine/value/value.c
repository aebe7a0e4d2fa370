#include "engine/value/value.h"

#include "engine/base/hash.h"

uint64_t value_hash(Value value) {
    return value_is_object(value) ? value.object->hash
                                  : hash_mix(hash_mix(0, (uint64_t)value.tag), (uint64_t)value.num);
}

static int compare_objects(const Object *a, const Object *b) {
    if (a->identity == b->identity)
        return 0;
    if (a->kind == VALUE_TEXT)
        return strcmp((const char *)a->items, (const char *)b->items);
    if (a->op != b->op)
        return COMPARE(a->op, b->op);
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        int order = value_compare(a->items[i], b->items[i]);
        if (order != 0)
            return order;
    }
    return COMPARE(a->count, b->count);
}

int value_compare(Value a, Value b) {
    ValueKind kind = value_kind(a);
    if (kind != value_kind(b))
        return COMPARE(kind, value_kind(b));
    if (kind == VALUE_NUMBER)
        return rat_compare(value_rat(a), value_rat(b));
    if (kind == VALUE_REAL)
        return COMPARE(a.real, b.real);
    return value_is_object(a) ? compare_objects(a.object, b.object) : COMPARE(a.num, b.num);
}

const char *value_kind_name(Value value) {
    static const char *const names[] = {
        [VALUE_BLACK] = "a black token", [VALUE_UNBOUND] = "an unbound name",
        [VALUE_BOOL] = "true or false",  [VALUE_NUMBER] = "a number",
        [VALUE_REAL] = "a number",       [VALUE_CONTROLS] = "a set of controls",
        [VALUE_TEXT] = "text",           [VALUE_TUPLE] = "a tuple",
        [VALUE_PATTERN] = "a pattern",   [VALUE_TRANSFORM] = "a transform",
        [VALUE_NET] = "a net",           [VALUE_FUNCTION] = "a function",
    };
    return names[value_kind(value)];
}
