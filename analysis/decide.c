#include "analysis/methods.h"

const char *const REDUCTION_NAMES[] = {
    "parts",    "traps",  "saturation", "structure", "walks",    "stubborn", "split", "colours",
    "equation", "orders", "boundaries", "unfolding", "symmetry", "sweep",    NULL};

static const Formula DEAD = {.kind = FORMULA_DEAD}, FINAL = {.kind = FORMULA_FINAL};
static const Formula DEAD_AND_NOT_FINAL[] = {
    {.kind = FORMULA_DEAD}, {.kind = FORMULA_NOT, .operand_count = 1, .operands = &FINAL}};
static const Formula STUCK = {
    .kind = FORMULA_AND, .operand_count = 2, .operands = DEAD_AND_NOT_FINAL};
const Formula CAN_BE_DEAD = {.kind = FORMULA_EF, .operand_count = 1, .operands = &DEAD};
const Formula CAN_GET_STUCK = {.kind = FORMULA_EF, .operand_count = 1, .operands = &STUCK};

// Cheapest first. A method that makes a smaller question asks `decide` again.
static const struct {
    Reduction reduction;
    bool (*decide)(const Question *question, Verdict *verdict);
    bool may_search_plainly; // so only it can say whether its reduction was used
} METHODS[] = {
    {REDUCE_SWEEP, .decide = decide_by_sweep},
    {REDUCE_TRAPS, .decide = decide_by_traps},
    {REDUCE_SUBNETS, .decide = decide_deadlock_by_subnets},
    {REDUCE_SUBNETS, .decide = decide_by_projection},
    {REDUCE_AT_WILL, decide_by_probe, .may_search_plainly = true},
    {REDUCE_COLOURS, .decide = decide_by_skeleton},
    {REDUCE_ORDERS, .decide = decide_by_orders},
    {REDUCE_UNFOLDING, .decide = decide_by_unfolding},
    {REDUCE_BOUNDARIES, .decide = decide_by_boundaries},
    {REDUCE_STRUCTURE, .decide = decide_by_structure},
    {REDUCE_WALKS, .decide = decide_by_walks},
    {REDUCE_EQUATION, .decide = decide_by_equation},
    {REDUCE_SPLIT, decide_by_splitting, .may_search_plainly = true},
    {REDUCE_SYMMETRY, decide_by_symmetry, .may_search_plainly = true},
    {REDUCE_STUBBORN, decide_by_stubborn_sets, .may_search_plainly = true},
};

static const Formula *without_negations(const Formula *formula, bool *truth) {
    for (; formula->kind == FORMULA_NOT; formula = formula->operands)
        *truth = !*truth;
    return formula;
}

Reach reach_of(const Formula *formula) {
    bool upright = true;
    formula = without_negations(formula, &upright);
    if ((formula->kind != FORMULA_EF && formula->kind != FORMULA_AG) ||
        formula_is_temporal(formula->operands))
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
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (!(question->forbidden & METHODS[i].reduction) &&
            METHODS[i].decide(question, &verdict)) {
            verdict.used |= METHODS[i].may_search_plainly ? 0 : METHODS[i].reduction;
            return verdict;
        }
    decide_by_search(question, &verdict);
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
