#include "analysis/decide.h"

#include "analysis/methods.h"
#include "analysis/performer.h"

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

// Whatever settles a formula settles its negation, with the same witness.
static Verdict decide_negation(const Question *question) {
    Question upright = *question;
    upright.formula = question->formula->operands;
    Verdict verdict = decide(&upright);
    verdict.answer = answer_not(verdict.answer);
    return verdict;
}

Verdict decide(const Question *question) {
    if (question->formula->kind == FORMULA_NOT)
        return decide_negation(question);
    Verdict verdict = {0};
    // Every reduction changes the net, and its controller knows only the net itself.
    if (search_is_controlled(&question->search) && question->forbidden != ~0U) {
        Question plain = *question;
        plain.forbidden = ~0U;
        return decide(&plain);
    }
    verdict.reason = why_outside_is_unknown(question);
    if (verdict.reason)
        return verdict;
    if (decide_jointly(question, &verdict)) {
        note_performer(question, &verdict);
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
    verdict.performer = performer_behind(question);
    note_performer(question, &verdict);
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
