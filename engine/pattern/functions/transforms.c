#include "engine/pattern/functions/transforms.h"

#include "engine/value/shapes.h"

static uint64_t stand_ins_among(const Value *values, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= stand_ins_of(values[i]);
    return bits;
}

uint64_t stand_ins_of(Value value) {
    if (!value_is(value, VALUE_TUPLE))
        return node_traits(value) >> TRAIT_BITS << TRAIT_BITS;
    // A tuple of plain values has depth 1, and one of text 2. Larger trees than any that is
    // written out are tokens, which wait for nothing.
    bool may_wait = value.object->depth > 1 && value.object->size <= PARTS_MAX;
    return may_wait ? stand_ins_among(value.object->items, value.object->count) : 0;
}

bool waits_for_stand_in(Value value) {
    return value_is(value, VALUE_PATTERN) && stand_ins_of(value);
}

Value transform_stand_in(Store *store, unsigned id) {
    enum { STAND_IN_BITS = 63 - TRAIT_BITS };
    return store_object(store, VALUE_PATTERN, NODE_STAND_IN, (Value[]){value_int(id)}, 1, NOWHERE,
                        value_int(INT64_C(1) << (TRAIT_BITS + id % STAND_IN_BITS)));
}

static Value kept(Maker *maker, ValueKind kind, unsigned op, Written call) {
    Values items = {0};
    VEC_PUSH(items, value_int((int64_t)function_index(call.function)));
    VEC_PUSH(items, value_bool(call.subject != NULL));
    VEC_PUSH(items, call.subject ? *call.subject : BLACK);
    VEC_APPEND(items, call.arguments, call.count);
    Value made = maker_object(maker, kind, op, items.items, items.count,
                              value_int((int64_t)stand_ins_among(items.items, items.count)));
    VEC_FREE(items);
    return made;
}

Value transform_chained(Maker *maker, Written call) {
    return kept(maker, VALUE_TRANSFORM, TRANSFORM_CHAIN, call);
}

Value transform_deferred(Maker *maker, Written call) {
    return kept(maker, VALUE_PATTERN, NODE_DEFERRED, call);
}

static Value with_body(Maker *maker, Value stand_in, Value body) {
    return maker_object(maker, VALUE_TRANSFORM, TRANSFORM_BODY, (Value[]){stand_in, body}, 2,
                        value_int((int64_t)(stand_ins_of(body) & ~stand_ins_of(stand_in))));
}

bool transform_from_body(Store *store, Value stand_in, Value body, SourceSpan at, Value *result,
                         Failure *failure) {
    Maker maker = {.store = store, .failure = failure, .at = at};
    *result = with_body(&maker, stand_in, body);
    return !maker.failed;
}

// Makes a kept call, pointing any failure at where it was written.
static Value call_kept(Maker *maker, SourceSpan at, const Value *items, size_t count,
                       const Value *subject) {
    SourceSpan outer = maker->at;
    if (at.length > 0)
        maker->at = at;
    Value result =
        call_make(maker, (Written){function_at((size_t)items[KEPT_FUNCTION].num), subject,
                                   items + KEPT_ARGUMENTS, NULL, count - KEPT_ARGUMENTS});
    maker->at = outer;
    return result;
}

static Value filled(Maker *maker, Value value, Value stand_in, Value subject) {
    if (!(stand_ins_of(value) & stand_ins_of(stand_in)) || maker->failed)
        return value;
    const Object *object = value.object;
    if (node_is(value, NODE_STAND_IN))
        return value_equal(value, stand_in) ? subject : value;
    Value *items = NEW(Value, object->count), result;
    for (uint32_t i = 0; i < object->count; i++)
        items[i] = filled(maker, object->items[i], stand_in, subject);
    if (object->kind == VALUE_TUPLE)
        result = maker_object(maker, VALUE_TUPLE, object->op, items, object->count, BLACK);
    else if (object->kind == VALUE_TRANSFORM && object->op == TRANSFORM_BODY)
        result = with_body(maker, items[0], items[1]);
    else
        result = call_kept(maker, object->at, items, object->count,
                           items[KEPT_HAS_SUBJECT].num ? &items[KEPT_SUBJECT] : NULL);
    free(items);
    return result;
}

// `speed(2).rev()` as a transform is that pattern with its first control set on the subject.
static Value rebased(Maker *maker, Value pattern, Value subject) {
    if (node_is(pattern, NODE_CONTROL))
        return NODE(maker, COMBINE, subject, pattern, value_int(ARITHMETIC_SET));
    const Object *node = pattern.object;
    if (!(node_traits(pattern) & TRAIT_CONTROLS) || maker->failed)
        return pattern;
    Value *items = memory_copied(node->items, node->count, sizeof *items);
    for (uint32_t i = 0; i < node->count; i++) {
        if (node_takes_values(node, i))
            items[i] = rebased(maker, items[i], subject);
    }
    Value result = node_make(maker, node->op, items, node->count);
    free(items);
    return result;
}

static bool starts_with_control(Value pattern) {
    while (!node_is(pattern, NODE_CONTROL)) {
        const Object *node = pattern.object;
        uint32_t i = 0;
        for (; i < node->count; i++) {
            if (node_takes_values(node, i) && (node_traits(node->items[i]) & TRAIT_CONTROLS))
                break;
        }
        if (i == node->count)
            return false;
        pattern = node->items[i];
    }
    return true;
}

bool acts_as_transform(Value value) {
    return value_is(value, VALUE_TRANSFORM) || node_is(value, NODE_SILENCE) ||
           (value_is(value, VALUE_PATTERN) && (stand_ins_of(value) || starts_with_control(value)));
}

Value transform_applied(Maker *maker, Value transform, Value subject) {
    if (maker->failed)
        return node_silence(maker);
    if (!acts_as_transform(transform))
        return maker_fail(maker, NOWHERE, "expected a transform, such as rev or fast(2), not %s",
                          value_kind_name(transform));
    // Waiting keeps one function's stand-in from being taken for another's.
    if (stand_ins_of(subject) || stand_ins_of(transform) || value_is(subject, VALUE_TRANSFORM))
        return call_make(maker, (Written){function_find("apply"), &subject, &transform, NULL, 1});
    const Object *object = transform.object;
    if (object->kind == VALUE_PATTERN)
        return rebased(maker, transform, pattern_of(maker, subject, NOWHERE));
    if (object->op == TRANSFORM_BODY)
        return filled(maker, object->items[1], object->items[0], subject);
    if (object->items[KEPT_HAS_SUBJECT].num)
        subject = transform_applied(maker, object->items[KEPT_SUBJECT], subject);
    return call_kept(maker, object->at, object->items, object->count, &subject);
}

bool transform_apply(Store *store, Value transform, Value subject, SourceSpan at, Value *result,
                     Failure *failure) {
    Maker maker = {.store = store, .failure = failure, .at = at};
    *result = transform_applied(&maker, transform, subject);
    return !maker.failed;
}
