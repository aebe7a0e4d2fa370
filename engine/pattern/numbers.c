#include "engine/pattern/numbers.h"

#include "engine/pattern/control_list.h"
#include "engine/pattern/harmony.h"

#include <math.h>

static const char NOT_A_NUMBER[] = "this works only on numbers";
static const char NOT_A_TUPLE[] = "this works only on a tuple";
static const double WHOLE_MAX = 4e18;

const char *arithmetic_name(Arithmetic op) {
    static const char *const names[] = {"set", "add", "sub", "mul", "div", "mod",
                                        "pow", "min", "max", "gcd", "at",  "eq",
                                        "ne",  "lt",  "lte", "gt",  "gte"};
    return names[op];
}

const char *unary_name(Unary op) {
    static const char *const names[] = {"not", "abs", "floor", "ceil", "round", "len", "ratio"};
    return names[op];
}

bool number_from_other(Value value, Value *number) {
    if (value_is(value, VALUE_BOOL)) {
        *number = value_int(value.num);
        return true;
    }
    if (value_is(value, VALUE_CONTROLS)) {
        const Controls *controls = value.controls;
        while (controls->older && is_annotation_key(controls->key))
            controls = controls->older;
        return controls->present == UINT64_C(1) << CONTROL_NOTE &&
               value_equal(controls->key, value_int(CONTROL_NOTE)) &&
               number_from(controls->value, number);
    }
    if (!value_is(value, VALUE_TEXT))
        return false;
    int64_t note;
    size_t length = value.object->count, sign = *value_string(value) == '-';
    Rat read = length > sign && sign + note_read(value_string(value) + sign, &note) == length
                   ? rat_int(sign ? -note : note)
                   : rat_parse(value_string(value), length);
    if (rat_valid(read))
        *number = rat_valid(read) ? value_number(read) : BLACK;
    return rat_valid(read);
}

bool number_make_exact(Value *number) {
    enum { PARTS = 720000 }; // keeps thirds, ninths, 128ths and four decimals exact
    if (value_is(*number, VALUE_NUMBER))
        return true;
    double parts = round(number->real * PARTS);
    if (!(fabs(parts) < WHOLE_MAX))
        return false;
    *number = value_number(rat_make((int64_t)parts, PARTS));
    return true;
}

int64_t number_floor(Value number) {
    if (!(fabs(value_double(number)) < WHOLE_MAX))
        return (int64_t)copysign(WHOLE_MAX, value_double(number));
    return number.tag > 0 ? rat_floor(value_rat(number)) : (int64_t)floor(number.real);
}

bool truth_of(Value value) {
    if (value_is(value, VALUE_TEXT))
        return strcmp(value_string(value), "f") != 0 && strcmp(value_string(value), "false") != 0;
    return value_is(value, VALUE_REAL) ? value.real != 0 : value.num != 0;
}

static Rat exact_power(Rat base, Rat exponent) {
    if (exponent.den != 1)
        return RAT_INVALID;
    Rat result = RAT_ONE;
    for (int64_t rest = llabs(exponent.num); rest > 0; rest >>= 1, base = rat_mul(base, base))
        if (rest & 1)
            result = rat_mul(result, base);
    return exponent.num < 0 ? rat_div(RAT_ONE, result) : result;
}

static Rat exact_gcd(Rat a, Rat b) {
    int64_t num = b.num == 0 ? llabs(a.num) : rat_gcd(a.num, llabs(b.num));
    return rat_div(rat_int(num), rat_lcm(rat_int(a.den), rat_int(b.den)));
}

static Rat exact_result(Arithmetic op, Rat a, Rat b) {
    switch (op) {
    case ARITHMETIC_ADD:
        return rat_add(a, b);
    case ARITHMETIC_SUB:
        return rat_sub(a, b);
    case ARITHMETIC_MUL:
        return rat_mul(a, b);
    case ARITHMETIC_DIV:
        return rat_div(a, b);
    case ARITHMETIC_MOD:
        return rat_mod(a, b);
    case ARITHMETIC_POW:
        return exact_power(a, b);
    default:
        return exact_gcd(a, b);
    }
}

static double inexact_result(Arithmetic op, double a, double b) {
    switch (op) {
    case ARITHMETIC_ADD:
        return a + b;
    case ARITHMETIC_SUB:
        return a - b;
    case ARITHMETIC_MUL:
        return a * b;
    case ARITHMETIC_DIV:
        return a / b;
    case ARITHMETIC_MOD:
        return a - b * floor(a / b);
    case ARITHMETIC_POW:
        return pow(a, b);
    default:
        return NAN;
    }
}

static int number_order(Value a, Value b) {
    return a.tag > 0 && b.tag > 0 ? rat_compare(value_rat(a), value_rat(b))
                                  : COMPARE(value_double(a), value_double(b));
}

static const char *compare(Arithmetic op, Value left, Value right, Value *result) {
    Value a, b;
    int order;
    if (number_from(left, &a) && number_from(right, &b))
        order = number_order(a, b);
    else if (op <= ARITHMETIC_NE && !value_is(left, VALUE_CONTROLS))
        order = value_compare(left, right);
    else
        return NOT_A_NUMBER;
    bool answers[] = {order == 0, order != 0, order<0, order <= 0, order> 0, order >= 0};
    *result = value_int(answers[op - ARITHMETIC_EQ]);
    return NULL;
}

static const char *item_at(Value tuple, Value index, Value *result) {
    if (!value_is(tuple, VALUE_TUPLE) || tuple.object->count == 0)
        return NOT_A_TUPLE;
    if (!number_from(index, &index))
        return "the position must be a number";
    *result = tuple.object->items[floor_mod(number_floor(index), tuple.object->count)];
    return NULL;
}

const char *arithmetic_apply(Arithmetic op, Value left, Value right, Value *result) {
    if (op == ARITHMETIC_SET) {
        *result = right;
        return NULL;
    }
    if (op >= ARITHMETIC_AT)
        return op == ARITHMETIC_AT ? item_at(left, right, result)
                                   : compare(op, left, right, result);
    if (!number_from(left, &left) || !number_from(right, &right))
        return NOT_A_NUMBER;
    if (op == ARITHMETIC_MIN || op == ARITHMETIC_MAX) {
        *result = (number_order(left, right) <= 0) == (op == ARITHMETIC_MIN) ? left : right;
        return NULL;
    }
    if (left.tag > 0 && right.tag > 0) {
        Rat exact = exact_result(op, value_rat(left), value_rat(right));
        if (rat_valid(exact)) {
            *result = value_number(exact);
            return NULL;
        }
    }
    *result = value_real(inexact_result(op, value_double(left), value_double(right)));
    if (isfinite(result->real))
        return NULL;
    bool divides = op == ARITHMETIC_DIV || op == ARITHMETIC_MOD;
    return divides && value_double(right) == 0 ? "division by zero"
                                               : "the result is too large, or is no number";
}

static Value negated(Value number) {
    return number.tag > 0 ? value_number(rat_negate(value_rat(number))) : value_real(-number.real);
}

const char *unary_apply(Unary op, Value value, Value *result) {
    if (op == UNARY_NOT) {
        *result = value_int(!truth_of(value));
        return NULL;
    }
    if (op == UNARY_LEN) {
        if (!value_is(value, VALUE_TUPLE))
            return NOT_A_TUPLE;
        *result = value_int(value.object->count);
        return NULL;
    }
    if (op == UNARY_RATIO) {
        bool has_fields = value_is(value, VALUE_TUPLE) && value.object->count > 0;
        const char *problem =
            number_from(has_fields ? value.object->items[0] : value, result) ? NULL : NOT_A_NUMBER;
        for (uint32_t i = 1; has_fields && i < value.object->count && !problem; i++)
            problem = arithmetic_apply(ARITHMETIC_DIV, *result, value.object->items[i], result);
        return problem;
    }
    if (!number_from(value, &value))
        return NOT_A_NUMBER;
    if (op == UNARY_ABS) {
        *result = value_double(value) < 0 ? negated(value) : value;
        return NULL;
    }
    if (op == UNARY_ROUND)
        arithmetic_apply(ARITHMETIC_ADD, value, value_number((Rat){1, 2}), &value);
    if (!(fabs(value_double(value)) < WHOLE_MAX))
        return "the number is too large";
    *result = value_int(op == UNARY_CEIL ? -number_floor(negated(value)) : number_floor(value));
    return NULL;
}
