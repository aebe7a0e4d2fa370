// Reading events' values as numbers and truths, and arithmetic on them. Exact numbers stay exact
// for as long as they fit.
#pragma once
#include "engine/value/value.h"

typedef enum {
    ARITHMETIC_SET,
    ARITHMETIC_ADD,
    ARITHMETIC_SUB,
    ARITHMETIC_MUL,
    ARITHMETIC_DIV,
    ARITHMETIC_MOD,
    ARITHMETIC_POW,
    ARITHMETIC_MIN,
    ARITHMETIC_MAX,
    ARITHMETIC_GCD,
    ARITHMETIC_AT, // the left is a tuple
    // The rest give 1 or 0.
    ARITHMETIC_EQ,
    ARITHMETIC_NE,
    ARITHMETIC_LT,
    ARITHMETIC_LTE,
    ARITHMETIC_GT,
    ARITHMETIC_GTE,
} Arithmetic;

// Added to the Arithmetic of a COMBINE node whose rhythm comes from its right operand.
enum { ARITHMETIC_SWAPPED = 1 << 8 };

typedef enum {
    UNARY_NOT,
    UNARY_ABS,
    UNARY_FLOOR,
    UNARY_CEIL,
    UNARY_ROUND,
    UNARY_LEN,
    UNARY_RATIO
} Unary;

const char *arithmetic_name(Arithmetic op);
const char *unary_name(Unary op);

bool number_from_other(Value value, Value *number);
// A number, a note's name, digits as text, a truth, or a `note` alone, as `scale` makes of a bare
// number. `number` is left alone if it is none of these.
static inline bool number_from(Value value, Value *number) {
    if (!value_is_numeric(value))
        return number_from_other(value, number);
    *number = value;
    return true;
}

static inline bool reads_as_number(Value value) {
    return number_from(value, &value);
}

// Rounds an inexact number so that it can be a time. False if it is too large.
bool number_make_exact(Value *number);
// Rounded down, and held within what an int64_t can add to.
int64_t number_floor(Value number);

// Zero, `f` and `false` are false.
bool truth_of(Value value);

// These return NULL, or why there is no result.
const char *arithmetic_apply(Arithmetic op, Value left, Value right, Value *result);
const char *unary_apply(Unary op, Value value, Value *result);
