// Asks about each side of `f | g` or `EF (f | g)` on its own, and likewise of `f & g` and
// `AG (f & g)`. Each side sees less of the net, so the other reductions take more of it away.
#include "analysis/reduce/problem.h"

// Where nothing reduces, each side costs as much as the whole. So at first each gets a short
// search, and after a few of those have come to nothing, the sides that are left are asked
// together.
enum { BRIEF_MARKINGS = 20000, BRIEF_FAILURES_MAX = 3 };

// The formula, or its negation, as alternatives.
typedef struct {
    const Question *question;
    Arena *arena;
    Formulas open;   // those not yet refuted
    bool eventually; // each stands under `EF`
    Verdict verdict; // on whether any holds
    Verdict counterexample;
} Alternatives;

static bool find_alternatives(Alternatives *alternatives, const Formula *formula, bool truth) {
    Formula normal = formula_rewritten(&(Rewriter){.arena = alternatives->arena}, formula, truth);
    alternatives->eventually = normal.kind == FORMULA_EF;
    const Formula *choice = alternatives->eventually ? normal.operands : &normal;
    if (choice->kind == FORMULA_OR)
        VEC_APPEND(alternatives->open, choice->operands, choice->operand_count);
    return choice->kind == FORMULA_OR;
}

static Answer ask(Alternatives *alternatives, Question question, const Formula *formula) {
    Formula eventually = {.kind = FORMULA_EF, .operand_count = 1, .operands = formula};
    question.formula = alternatives->eventually ? &eventually : formula;
    question.passes = 0;
    Verdict *verdict = &alternatives->verdict;
    decide_instead(&question, verdict);
    if (verdict->answer == ANSWER_NO && !alternatives->counterexample.trace.exists) {
        alternatives->counterexample = *verdict;
        verdict->trace = (Trace){0};
    }
    return verdict->answer;
}

// Drops those that it refutes. Returns whether that settles it, or one holds.
static bool ask_each(Alternatives *alternatives, bool briefly) {
    Question question = *alternatives->question;
    Formulas *open = &alternatives->open;
    Verdict *verdict = &alternatives->verdict, unknown = {.reason = stop_reason(STOP_CANCELLED)};
    if (briefly)
        question.search.effort = effort_at_most(question.search.effort, BRIEF_MARKINGS);
    size_t kept = 0;
    VEC_EACH (formula, *open) {
        bool skip =
            (briefly && kept >= BRIEF_FAILURES_MAX) || effort_cancelled(&question.search.effort);
        Answer answer = skip ? ANSWER_UNKNOWN : ask(alternatives, question, formula);
        verdict->used |= answer == ANSWER_UNKNOWN ? 0 : REDUCE_SPLIT;
        if (answer == ANSWER_YES)
            return true;
        if (answer == ANSWER_UNKNOWN && !skip)
            unknown = *verdict;
        if (answer == ANSWER_UNKNOWN)
            open->items[kept++] = *formula;
    }
    open->count = kept;
    verdict->answer = kept > 0 ? ANSWER_UNKNOWN : ANSWER_NO;
    verdict->reason = kept > 0 ? unknown.reason : NULL;
    verdict->failure = unknown.failure;
    return kept == 0;
}

static bool ask_together(Alternatives *alternatives) {
    Question question = *alternatives->question;
    question.forbidden |= REDUCE_SPLIT;
    Formula any = formula_over(alternatives->arena, FORMULA_OR, alternatives->open.items,
                               alternatives->open.count);
    return ask(alternatives, question, &any) != ANSWER_UNKNOWN || alternatives->open.count == 1;
}

static void decide_alternatives(Alternatives *alternatives) {
    bool at_will = !(alternatives->question->forbidden & REDUCE_AT_WILL);
    if (!at_will || (!ask_each(alternatives, true) && !ask_together(alternatives)))
        ask_each(alternatives, false);
    Verdict *verdict = &alternatives->verdict;
    if (verdict->answer != ANSWER_YES)
        verdict_free(verdict);
    if (verdict->answer == ANSWER_NO) {
        verdict->trace = alternatives->counterexample.trace;
        verdict->trace_too_long = alternatives->counterexample.trace_too_long;
    } else {
        verdict_free(&alternatives->counterexample);
    }
}

bool decide_by_splitting(const Question *question, Verdict *verdict) {
    Problem problem;
    if (!problem_init(&problem, question))
        return false;
    Alternatives alternatives = {question, &problem.arena, .verdict = *verdict};
    bool upright = find_alternatives(&alternatives, problem.formula, true);
    bool splits = upright || find_alternatives(&alternatives, problem.formula, false);
    if (splits) {
        decide_alternatives(&alternatives);
        *verdict = alternatives.verdict;
        verdict->answer = upright ? verdict->answer : answer_not(verdict->answer);
    }
    VEC_FREE(alternatives.open);
    problem_free(&problem);
    return splits;
}
