// Lists, records, variants and time-stamped tokens, which only models have. Each is stored as a
// VALUE_TUPLE whose `op` says which it is.
#pragma once
#include "engine/value/store.h"

typedef enum {
    SHAPE_TUPLE,
    SHAPE_LIST,    // which also serves as a multiset
    SHAPE_RECORD,  // a tuple of its labels in alphabetical order, then a field for each
    SHAPE_VARIANT, // its place among its fellows, its name, and what it carries, if anything
    SHAPE_STAMPED, // a colour, and the time until its token can be taken, which is positive
} Shape;

enum { VARIANT_INDEX, VARIANT_NAME, VARIANT_CONTENT };
enum { STAMPED_COLOUR, STAMPED_WAIT };

// Far more tokens than a place of a net that can be explored holds, in 16 MB.
enum { LIST_LENGTH_MAX = 1000000 };

typedef VEC(Value) Values;

// For qsort.
static inline int values_in_order(const void *a, const void *b) {
    return value_compare(*(const Value *)a, *(const Value *)b);
}

static inline bool value_has_shape(Value value, Shape shape) {
    return value_is(value, VALUE_TUPLE) && value.object->op == shape;
}

static inline Value store_shaped(Store *store, Shape shape, const Value *items, size_t count) {
    return store_object(store, VALUE_TUPLE, shape, count > 0 ? items : &BLACK, count, NOWHERE,
                        BLACK);
}

static inline Value colour_unstamped(Value colour) {
    return value_has_shape(colour, SHAPE_STAMPED) ? colour.object->items[STAMPED_COLOUR] : colour;
}

static inline int64_t colour_wait(Value colour) {
    return value_has_shape(colour, SHAPE_STAMPED) ? colour.object->items[STAMPED_WAIT].num : 0;
}

// A token that is ready has no stamp, however long ago its time came.
static inline Value colour_stamped(Store *store, Value colour, int64_t wait) {
    Value items[] = {colour_unstamped(colour), value_int(wait)};
    return wait > 0 ? store_shaped(store, SHAPE_STAMPED, items, COUNT_OF(items)) : items[0];
}
