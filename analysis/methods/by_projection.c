// Disables the independent subnets that a formula does not mention, where it cannot tell the
// difference.
#include "analysis/methods.h"
#include "analysis/skeleton.h"

static bool has_kind(const Formula *formula, FormulaKind kind) {
    return formula_contains(formula, kind, kind);
}

// `AF firing(t)` or `EF firing(t)`, perhaps under `AG`: only the order of firings matters to it.
static bool is_about_recurrence(const Formula *formula) {
    if (formula->kind == FORMULA_AG)
        formula = formula->operands;
    return (formula->kind == FORMULA_AF || formula->kind == FORMULA_EF) &&
           formula->operands->kind == FORMULA_FIRING;
}

static bool ignores_other_subnets(const Question *question) {
    const Formula *formula = question->formula;
    if (formula_contains(formula, FORMULA_DEAD, FORMULA_FINAL) || question->dead_states_end)
        return false;
    // Under `step`, every subnet takes each step with the rest.
    if (question->search.view == VIEW_PLAYED && question->search.net->rules.timing == TIMING_STEP)
        return true;
    // Otherwise they put steps of their own in between.
    if (formula_contains(formula, FORMULA_EX, FORMULA_AX))
        return false;
    if (question->search.view == VIEW_PLAYED)
        return !has_kind(formula, FORMULA_FIRING) || is_about_recurrence(formula);
    // And under `orders` they may do so for ever.
    return !has_kind(formula, FORMULA_FIRING) && !has_kind(formula, FORMULA_AU) &&
           !formula_contains(formula, FORMULA_AF, FORMULA_EG);
}

// The same transitions, but that those of other subnets have only the arc `never`; NULL if no
// subnet can be left out. Indices stay as they are, so formulas, states and traces serve for both
// nets.
static Transition *disabled_transitions(const Subnets *subnets, const Formula *formula,
                                        const Arc *never) {
    const Net *net = subnets->whole;
    bool *mentioned = subnets_mentioned(subnets, formula);
    Transition *transitions = NULL;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        if (mentioned[subnets->of_transition[t].subnet])
            continue;
        if (!transitions)
            transitions =
                memory_copied(net->transitions, net->transition_count, sizeof *transitions);
        transition_disable(&transitions[t], net, never);
    }
    free(mentioned);
    return transitions;
}

// A performance is easier to recognise whole, so a short search looks for a witness that is.
static void prefer_whole_witness(const Question *question, Verdict *verdict) {
    Question brief = *question;
    brief.search.effort = effort_at_most(brief.search.effort, PROBE_MARKINGS);
    Verdict whole = {0};
    decide_by_search(&brief, &whole);
    verdict->trace.partial = true;
    if (whole.answer == verdict->answer && whole.trace.exists) {
        verdict_free(verdict);
        verdict->trace = whole.trace;
    } else {
        verdict_free(&whole);
    }
}

static bool decide_in_subnets_mentioned(const Question *question, const Subnets *subnets,
                                        Verdict *verdict) {
    Net net = *question->search.net;
    Arc never = {.kind = ARC_INHIBITOR, .weight = 0};
    while (never.place < net.place_count && place_is_open(&net.places[never.place]))
        never.place++;
    if (never.place == net.place_count || !ignores_other_subnets(question))
        return false;
    Transition *transitions = disabled_transitions(subnets, question->formula, &never);
    if (!transitions)
        return false;
    net.transitions = transitions;
    Question smaller = *question;
    smaller.search.net = &net;
    smaller.forbidden |= REDUCE_SUBNETS;
    *verdict = decide(&smaller);
    free(transitions);
    if (verdict->trace.exists)
        verdict->trace.reached.net = question->search.net;
    if (question->search.view == VIEW_PLAYED && verdict->trace.steps.count > 0)
        prefer_whole_witness(question, verdict);
    return true;
}

void decide_operands(const Question *question, Verdict *verdict) {
    Answer decisive = answer_of(question->formula->kind == FORMULA_OR);
    verdict->answer = answer_not(decisive);
    for (uint32_t i = 0; i < question->formula->operand_count && verdict->answer != decisive; i++) {
        Question operand = *question;
        operand.formula = &question->formula->operands[i];
        Verdict own = decide(&operand);
        own.markings += verdict->markings;
        own.used |= verdict->used;
        if (own.answer == answer_not(decisive) && verdict->answer == ANSWER_UNKNOWN) {
            verdict_free(&own);
        } else {
            verdict_free(verdict);
            *verdict = own;
        }
    }
}

bool decide_by_projection(const Question *question, Verdict *verdict) {
    FormulaKind kind = question->formula->kind;
    Subnets subnets = subnets_in_view(&question->search);
    bool decided = subnets.count > 1;
    if (decided && (kind == FORMULA_AND || kind == FORMULA_OR))
        decide_operands(question, verdict);
    else if (decided)
        decided = decide_in_subnets_mentioned(question, &subnets, verdict);
    subnets_free(&subnets);
    return decided;
}
