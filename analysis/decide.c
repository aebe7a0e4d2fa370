#include "analysis/decide.h"

#include <assert.h>

#define METHOD_NAME(flag, bit, name, function, use) [bit] = (name),
const char *const REDUCTION_NAMES[] = {METHOD_TABLE(METHOD_NAME)};

static const Formula DEAD = {.kind = FORMULA_DEAD}, FINAL = {.kind = FORMULA_FINAL};
static const Formula DEAD_AND_NOT_FINAL[] = {
    {.kind = FORMULA_DEAD}, {.kind = FORMULA_NOT, .operand_count = 1, .operands = &FINAL}};
static const Formula STUCK = {
    .kind = FORMULA_AND, .operand_count = 2, .operands = DEAD_AND_NOT_FINAL};
const Formula CAN_BE_DEAD = {.kind = FORMULA_EF, .operand_count = 1, .operands = &DEAD};
const Formula CAN_GET_STUCK = {.kind = FORMULA_EF, .operand_count = 1, .operands = &STUCK};

// A method that makes a smaller question asks `decide` again. One that may fall back on a plain
// search must say itself whether its reduction was used.
#define METHOD_ROW(flag, bit, name, function, use) {function, REDUCE_##flag, use},
static const struct {
    bool (*decide)(const Question *question, Verdict *verdict);
    Reduction reduction;
    enum { USED_IF_IT_DECIDES, REPORTS_OWN_USE, LAST_RESORT } use;
} METHODS[] = {METHOD_TABLE(METHOD_ROW)};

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

static bool touches_open_place(const Net *net, const Transition *transition) {
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++)
        if (place_is_open(&net->places[transition->arcs[i].place]))
            return true;
    return false;
}

static bool depends_on_outside(const Net *net, const Formula *formula) {
    for (uint32_t i = 0; i < formula->term_count; i++) {
        uint32_t node = formula->terms[i].index;
        if (formula_names_places(formula) ? place_is_open(&net->places[node])
                                          : formula->kind == FORMULA_ENABLED &&
                                                touches_open_place(net, &net->transitions[node]))
            return true;
    }
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (depends_on_outside(net, &formula->operands[i]))
            return true;
    return false;
}

Verdict decide(const Question *question) {
    Verdict verdict = {0};
    if (depends_on_outside(question->search.net, question->formula)) {
        verdict.reason = "it asks about the tokens in a fed or `!input` place, which come from "
                         "outside the net";
        return verdict;
    }
    if (formula_count_bounds(question->formula) > 0) {
        verdict.reason = "no method here decides a time bound";
        return verdict;
    }
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        bool allowed =
            METHODS[i].use == LAST_RESORT || !(question->forbidden & METHODS[i].reduction);
        if (allowed && METHODS[i].decide(question, &verdict)) {
            verdict.used |= METHODS[i].use == USED_IF_IT_DECIDES ? METHODS[i].reduction : 0;
            break;
        }
        assert(verdict.answer == ANSWER_UNKNOWN && !verdict.trace.exists);
    }
    assert(verdict.answer != ANSWER_UNKNOWN || (verdict.reason && !verdict.trace.exists));
    return verdict;
}

void decide_instead(const Question *question, Verdict *verdict) {
    Verdict own = decide(question);
    own.markings += verdict->markings;
    own.used |= verdict->used;
    verdict_free(verdict);
    *verdict = own;
}

void verdict_free(Verdict *verdict) {
    trace_free(&verdict->trace);
}
