#include "analysis/question.h"

#define METHOD_NAME(flag, bit, name, function, use) [bit] = (name),
const char *const REDUCTION_NAMES[] = {METHOD_TABLE(METHOD_NAME)};

static const Formula DEAD = {.kind = FORMULA_DEAD}, FINAL = {.kind = FORMULA_FINAL};
static const Formula DEAD_AND_NOT_FINAL[] = {
    {.kind = FORMULA_DEAD}, {.kind = FORMULA_NOT, .operand_count = 1, .operands = &FINAL}};
static const Formula STUCK = {
    .kind = FORMULA_AND, .operand_count = 2, .operands = DEAD_AND_NOT_FINAL};
const Formula CAN_BE_DEAD = {.kind = FORMULA_EF, .operand_count = 1, .operands = &DEAD};
const Formula CAN_GET_STUCK = {.kind = FORMULA_EF, .operand_count = 1, .operands = &STUCK};

static const Formula *without_negations(const Formula *formula, bool *truth) {
    for (; formula->kind == FORMULA_NOT; formula = formula->operands)
        *truth = !*truth;
    return formula;
}

Reach reach_of(const Formula *formula) {
    bool upright = true;
    formula = without_negations(formula, &upright);
    if ((formula->kind != FORMULA_EF && formula->kind != FORMULA_AG) ||
        rat_valid(formula->within) || formula_is_temporal(formula->operands))
        return (Reach){0};
    Reach reach = {.truth = formula->kind == FORMULA_EF};
    reach.if_found = answer_of(reach.truth == upright);
    reach.test = without_negations(formula->operands, &reach.truth);
    return reach;
}

bool reach_is_deadlock(Reach reach) {
    return reach.test && reach.truth && (reach.test->kind == FORMULA_DEAD || reach.test == &STUCK);
}

void verdict_free(Verdict *verdict) {
    trace_free(&verdict->trace);
}

Subnets subnets_in_view(const Search *search) {
    return search->view == VIEW_ORDERS ? subnets_connected(search->net)
                                       : subnets_performed(search->net);
}
