// Arithmetic. On plain values it gives a plain value, for guards and computed nets; on patterns,
// the rhythm comes from the left.
#include "engine/pattern/functions/function.h"

static Value plain_result(const Checked *call, const char *problem, Value result, bool is_truth) {
    if (problem)
        return maker_fail(call->maker, NOWHERE, "`%s`: %s", function_name(call->function), problem);
    return is_truth ? value_bool(result.num) : result;
}

static Value operand(const Checked *call, Value value, SourceSpan at, bool must_be_numbers) {
    Value pattern = pattern_of(call->maker, value, at);
    if (must_be_numbers && !(node_traits(pattern) & TRAIT_CONTROLS))
        require_numbers(call->maker, call->function, pattern, at);
    return pattern;
}

static Value worked(const Checked *call, Value left, Value right, SourceSpan right_at) {
    Arithmetic op = (Arithmetic)call->function->variant;
    Value result = BLACK;
    if (is_plain(left) && is_plain(right)) {
        const char *problem = arithmetic_apply(op, left, right, &result);
        return plain_result(call, problem, result, op >= ARITHMETIC_EQ);
    }
    if ((op == ARITHMETIC_DIV || op == ARITHMETIC_MOD) && value_equal(right, value_int(0)))
        return plain_result(call, "division by zero", result, false);
    bool on_numbers = op != ARITHMETIC_SET && op != ARITHMETIC_EQ && op != ARITHMETIC_NE;
    right = operand(call, right, right_at, on_numbers);
    // A plain number has no rhythm to give, so `1 - sine` is a signal.
    bool is_swapped = value_is_numeric(left) && !(node_traits(right) & TRAIT_CONTROLS);
    left = operand(call, left, NOWHERE, on_numbers && !(node_traits(right) & TRAIT_CONTROLS));
    if (op > ARITHMETIC_AT && ((node_traits(left) | node_traits(right)) & TRAIT_CONTROLS))
        return plain_result(call, "controls cannot be compared", result, false);
    if (is_swapped)
        return NODE(call->maker, COMBINE, right, left, value_int(op + ARITHMETIC_SWAPPED));
    return NODE(call->maker, COMBINE, left, right, value_int(op));
}

static Value build_binary(const Checked *call) {
    return worked(call, call->subject, call->arguments[0], argument_span(call, 0));
}

// Over all the arguments, or over the items of a lone tuple.
static Value build_fold(const Checked *call) {
    bool is_list =
        call->count == 0 && value_is(call->subject, VALUE_TUPLE) && call->subject.object->count > 0;
    const Value *rest = is_list ? call->subject.object->items + 1 : call->arguments;
    Value result = is_list ? call->subject.object->items[0] : call->subject;
    for (size_t i = 0; i < (is_list ? call->subject.object->count - 1 : call->count); i++)
        result = worked(call, result, rest[i], is_list ? NOWHERE : argument_span(call, i));
    return result;
}

static Value build_at(const Checked *call) {
    Maker *maker = call->maker;
    if (is_plain(call->subject) && is_plain(call->arguments[0]))
        return build_binary(call);
    Value index = numbers_of(maker, call->function, call->arguments[0], argument_span(call, 0));
    if (value_is(call->subject, VALUE_TUPLE))
        return NODE(maker, COMBINE, index, call->subject,
                    value_int(ARITHMETIC_AT + ARITHMETIC_SWAPPED));
    return NODE(maker, COMBINE, pattern_of(maker, call->subject, NOWHERE), index,
                value_int(ARITHMETIC_AT));
}

static Value build_unary(const Checked *call) {
    Unary op = (Unary)call->function->variant;
    Value subject = op == UNARY_NOT ? read_as_truths(call->maker, call->subject) : call->subject;
    if (!is_plain(subject))
        return NODE(call->maker, MAP,
                    operand(call, subject, NOWHERE, op != UNARY_NOT && op < UNARY_LEN),
                    value_int(op));
    Value result = BLACK;
    const char *problem = unary_apply(op, call->subject, &result);
    return plain_result(call, problem, result, op == UNARY_NOT);
}

// clang-format off
static const Function functions[] = {
    {{"set"}, "other", "v", build_binary,
     "Replaces values, or the controls that the other pattern has.",
     "s(\"bd sd\").set(gain(\"1 0.8\"))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_SET},
    {{"add"}, "other", "v", build_binary,
     "Adds, control by control; a bare number goes to the pitch.",
     "note(\"0 4\").add(\"<0 12>\")", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_ADD},
    {{"sub"}, "other", "v", build_binary,
     "Subtracts.",
     "note(\"12 7\").sub(note(\"<0 5>\"))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_SUB},
    {{"mul"}, "other", "v", build_binary,
     "Multiplies.",
     "s(\"bd sd\").speed(\"1 2\").mul(speed(0.5))",
     .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_MUL},
    {{"div"}, "other", "v", build_binary,
     "Divides.",
     "note(\"12 8\".div(2))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_DIV},
    {{"mod"}, "other", "v", build_binary,
     "The remainder, which has the sign of the divisor.",
     "note(run(8).mul(5).mod(12))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_MOD},
    {{"eq"}, "other", "v", build_binary,
     "1 where the value is equal to the other, else 0.",
     "s(\"hh*8\").mask(run(8).eq(3))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_EQ},
    {{"ne"}, "other", "v", build_binary,
     "1 where the value is not equal to the other, else 0.",
     "s(\"hh*8\").mask(run(8).ne(3))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_NE},
    {{"lt"}, "other", "v", build_binary,
     "1 where the value is less than the other, else 0.",
     "s(\"hh*8\").mask(run(8).lt(3))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_LT},
    {{"lte"}, "other", "v", build_binary,
     "1 where the value is at most the other, else 0.",
     "s(\"hh*8\").mask(run(8).lte(3))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_LTE},
    {{"gt"}, "other", "v", build_binary,
     "1 where the value is more than the other, else 0.",
     "s(\"hh*8\").mask(run(8).gt(3))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_GT},
    {{"gte"}, "other", "v", build_binary,
     "1 where the value is at least the other, else 0.",
     "s(\"hh*8\").mask(run(8).gte(3))", .subject = SUBJECT_OPERAND, .variant = ARITHMETIC_GTE},
    {{"not", "inv", "invert"}, "", "", build_unary,
     "1 where the value is false, else 0.",
     "s(\"hh*4\").mask(\"1 0 0 1\".not())", .subject = SUBJECT_FIRST, .variant = UNARY_NOT},
    {{"min"}, "a, b…", "?v*", build_fold,
     "The least of some numbers, or of a tuple.",
     "note(min(7, 4, 9))", .subject = SUBJECT_FIRST, .variant = ARITHMETIC_MIN},
    {{"max"}, "a, b…", "?v*", build_fold,
     "The greatest of some numbers, or of a tuple.",
     "note(\"0 5 9\".max(4))", .subject = SUBJECT_FIRST, .variant = ARITHMETIC_MAX},
    {{"gcd"}, "a, b…", "?v*", build_fold,
     "The greatest common divisor.",
     "note(gcd(12, 18))", .subject = SUBJECT_FIRST, .variant = ARITHMETIC_GCD},
    {{"pow"}, "base, exponent", "v", build_binary,
     "A power; exact if the exponent is whole.",
     "s(\"hh\").fast(pow(2, 3))", .subject = SUBJECT_FIRST, .variant = ARITHMETIC_POW},
    {{"abs"}, "x", "", build_unary,
     "The number without its sign.",
     "note(abs(-7))", .subject = SUBJECT_FIRST, .variant = UNARY_ABS},
    {{"floor"}, "x", "", build_unary,
     "Rounds down.",
     "note(saw.range(0, 12).floor().segment(8))", .subject = SUBJECT_FIRST, .variant = UNARY_FLOOR},
    {{"ceil"}, "x", "", build_unary,
     "Rounds up.",
     "note(ceil(7/2))", .subject = SUBJECT_FIRST, .variant = UNARY_CEIL},
    {{"round"}, "x", "", build_unary,
     "Rounds to the nearest whole number, and halves upwards.",
     "note(sine.range(0, 12).round().segment(8))",
     .subject = SUBJECT_FIRST, .variant = UNARY_ROUND},
    {{"ratio"}, "fields", "", build_unary,
     "Divides the fields of each value: 3:2 is one and a half.",
     "s(\"keys*3\").speed(ratio(\"1 5:4 3:2\"))", .subject = SUBJECT_FIRST, .variant = UNARY_RATIO},
    {{"len"}, "tuple", "", build_unary,
     "How many items a tuple has.",
     "s(\"hh\").fast(len((0, 4, 7)))", .subject = SUBJECT_FIRST, .variant = UNARY_LEN},
    {{"at"}, "tuple, i", "v", build_at,
     "Item i of a tuple, counting from 0 and wrapping round.",
     "note(at((0, 4, 7), \"2 0 1\"))", .subject = SUBJECT_FIRST, .variant = ARITHMETIC_AT},
};
// clang-format on

TOPIC(numbers, "Numbers", functions);
