// A value of the expression language: a token's colour, an argument, what an event carries.
// Numbers are unboxed; anything larger is an immutable Object interned in a Store.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/rat.h"
#include "engine/base/text.h"

typedef enum {
    VALUE_BLACK,   // a plain token; as an emit, silence
    VALUE_UNBOUND, // a variable that no arc has bound yet
    VALUE_BOOL,
    VALUE_NUMBER,   // exact
    VALUE_REAL,     // inexact, as signals are
    VALUE_CONTROLS, // only in events, and only until the next query; see pattern/controls.h
    // The rest are objects.
    VALUE_TEXT,
    VALUE_TUPLE, // `op` is 0 for a tuple, and tells lists, records and the like apart
    VALUE_PATTERN,
    VALUE_TRANSFORM,
    VALUE_NET,
    VALUE_FUNCTION,
} ValueKind;

typedef struct Object Object;
typedef struct Controls Controls;

// All zeros is a black token.
typedef struct {
    union {
        int64_t num;
        double real;
        const Object *object;
        const Controls *controls;
    };
    int64_t tag; // a number's denominator when positive, else the kind negated
} Value;

struct Object {
    // The same structure with no source spans in it. Equal values share it, so equality is one
    // comparison, while each pattern still knows where it was written.
    const Object *identity;
    uint64_t hash; // of the structure alone: the same in every store and on every machine
    Value derived; // what its maker worked out from `items`; kept alive, never compared
    SourceSpan at;
    uint32_t count; // of items, or of a text's bytes
    uint32_t size;  // objects in the tree when written out in full, saturating
    uint16_t depth; // of that tree, saturating
    uint16_t op;    // the maker's own sub-kind
    uint8_t kind;
    uint8_t level; // how many parents its store has
    bool marked;
    Value items[]; // for text, its bytes and a zero
};

#define BLACK ((Value){.tag = 0})
#define UNBOUND ((Value){.tag = -VALUE_UNBOUND})

static inline ValueKind value_kind(Value value) {
    return value.tag > 0 ? VALUE_NUMBER : (ValueKind)-value.tag;
}
static inline bool value_is(Value value, ValueKind kind) {
    return value_kind(value) == kind;
}
static inline bool value_is_black(Value value) {
    return value.tag == 0;
}
static inline bool value_is_object(Value value) {
    return value.tag <= -VALUE_TEXT;
}
static inline bool value_is_int(Value value) {
    return value.tag == 1;
}
static inline bool value_is_numeric(Value value) {
    return value.tag > 0 || value.tag == -VALUE_REAL;
}

// `number` must be valid.
static inline Value value_number(Rat number) {
    assert(number.den > 0);
    return (Value){.num = number.num, .tag = number.den};
}
static inline Value value_int(int64_t whole) {
    return (Value){.num = whole, .tag = 1};
}
static inline Value value_real(double real) {
    return (Value){.real = real, .tag = -VALUE_REAL};
}
static inline Value value_bool(bool truth) {
    return (Value){.num = truth, .tag = -VALUE_BOOL};
}
static inline Value value_object(const Object *object) {
    return (Value){.object = object, .tag = -(int64_t)object->kind};
}

static inline Rat value_rat(Value number) {
    assert(number.tag > 0);
    return (Rat){number.num, number.tag};
}
static inline double value_double(Value numeric) {
    assert(value_is_numeric(numeric));
    return numeric.tag > 0 ? rat_to_double(value_rat(numeric)) : numeric.real;
}
static inline const char *value_string(Value text) {
    assert(value_is(text, VALUE_TEXT));
    return (const char *)text.object->items;
}

// The value without its source spans.
static inline Value value_identity(Value value) {
    if (value_is_object(value))
        value.object = value.object->identity;
    return value;
}

// By structure, for values of one store and its parents.
static inline bool value_equal(Value a, Value b) {
    return a.tag == b.tag &&
           (a.num == b.num || (value_is_object(a) && a.object->identity == b.object->identity));
}

uint64_t value_hash(Value value);
// A total order by structure that is the same in every run: numbers by size, text by its bytes.
int value_compare(Value a, Value b);
// For messages: "a number", "a pattern".
const char *value_kind_name(Value value);
// Appends the value as the notation writes it; a large one is cut short with an ellipsis.
void value_write(Text *out, Value value);
