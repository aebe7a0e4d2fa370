#include "analysis/decide.h"

#include "analysis/performer.h"

#include <assert.h>

// A method that makes a smaller question asks `decide` again. One that may fall back on a plain
// search must say itself whether its reduction was used.
#define METHOD_ROW(flag, bit, name, function, use) {function, REDUCE_##flag, use},
static const struct {
    bool (*decide)(const Question *question, Verdict *verdict);
    Reduction reduction;
    enum { USED_IF_IT_DECIDES, REPORTS_OWN_USE, LAST_RESORT } use;
} METHODS[] = {METHOD_TABLE(METHOD_ROW)};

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
