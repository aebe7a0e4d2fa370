// Whole numbers have a quick way through the operators, which is held here to exact fractions.
#include "engine/value/operators.h"

#include "support/unit.h"

static const int64_t WHOLES[] = {
    0, 1, 2, 7, 12, INT64_C(1) << 31, INT64_C(1) << 32, INT64_C(1) << 62, INT64_MAX - 1, INT64_MAX};

static Value applied(Operator op, Rat a, Rat b) {
    Value result, operands[] = {value_number(a), value_number(b)};
    return operator_apply(&(Evaluator){.budget = &(Budget){0}}, op, operands, NOWHERE, &result)
               ? result
               : BLACK;
}

static void assert_gives(Operator op, Rat a, Rat b, Rat expected) {
    assert_true(
        value_equal(applied(op, a, b), rat_valid(expected) ? value_number(expected) : BLACK));
}

static void assert_judges(Operator op, Rat a, Rat b, bool expected) {
    assert_true(value_equal(applied(op, a, b), value_bool(expected)));
}

static Rat signed_whole(size_t index) {
    return rat_int(index % 2 ? -WHOLES[index / 2] : WHOLES[index / 2]);
}

TEST(whole_numbers_come_out_as_fractions_do) {
    for (size_t i = 0; i < 2 * COUNT_OF(WHOLES); i++) {
        for (size_t j = 0; j < 2 * COUNT_OF(WHOLES); j++) {
            Rat a = signed_whole(i), b = signed_whole(j);
            int order = rat_compare(a, b);
            assert_gives(OP_ADD, a, b, rat_add(a, b));
            assert_gives(OP_SUB, a, b, rat_sub(a, b));
            assert_gives(OP_MUL, a, b, rat_mul(a, b));
            assert_gives(OP_DIV, a, b, rat_div(a, b));
            assert_gives(OP_MOD, a, b, rat_mod(a, b));
            assert_judges(OP_EQUAL, a, b, order == 0);
            assert_judges(OP_UNEQUAL, a, b, order != 0);
            assert_judges(OP_LESS, a, b, order < 0);
            assert_judges(OP_AT_MOST, a, b, order <= 0);
            assert_judges(OP_GREATER, a, b, order > 0);
            assert_judges(OP_AT_LEAST, a, b, order >= 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whole_numbers_come_out_as_fractions_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
