// Rules the goal out without visiting a marking. Every reachable one is the initial marking plus
// some number of each transition's changes, and leaves a token in every trap that started with one.
// If no such marking meets the goal, even with fractions of firings, none that is reachable does.
#include "analysis/reduce/problem.h"
#include "analysis/reduce/simplex.h"
#include "engine/base/encoding.h"

// Some tens of milliseconds, and more for a large net.
enum { WORK_LEAST = 6000000, WORK_AN_ARC = 3000 };

// The goal's tree, with a limit on a variable for each comparison.
typedef struct Demand {
    FormulaKind kind;
    size_t count;
    const struct Demand *items;
    Limit limit;
} Demand;

typedef struct {
    const Demand *options;
    uint32_t level; // of the case that calls for it
    bool taken;     // one of them is assumed
} Disjunction;

// A choice that has been made. The first is at level 1.
typedef struct {
    uint32_t choice, option;
    size_t choice_count; // before it
} Case;

typedef struct {
    Problem *problem;
    Simplex *simplex;
    uint32_t *gains; // the variable for what each place has gained since the start
    KeySet sums;
    Indices sum_variables;
    VEC(Disjunction) choices;
    VEC(Case) cases;
    VEC(bool) blamed; // for each level: a contradiction has needed it
} Refuter;

static uint32_t add_count(Simplex *simplex) {
    uint32_t variable = simplex_add_variable(simplex);
    simplex_impose(simplex, (Limit){variable, false, 0}, 0);
    return variable;
}

// A transition's firings have its own number as their variable. A reset takes any number of tokens.
static void add_equations(Refuter *refuter) {
    const Problem *problem = refuter->problem;
    LinearTerms *changes = NEW(LinearTerms, problem->place_count);
    Range *ranges = NEW(Range, problem->place_count);
    for (uint32_t p = 0; p < problem->place_count; p++)
        ranges[p] = (Range){problem->initial[p], problem->initial[p]};
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        add_count(refuter->simplex);
        EffectList effects = effects_at(&problem->effects, t);
        VEC_EACH (effect, effects) {
            range_widen(&ranges[effect->place], effect);
            if (effect->change != 0)
                VEC_PUSH(changes[effect->place], (FormulaTerm){t, effect->change});
        }
    }
    for (uint32_t p = 0; p < problem->place_count; p++) {
        if (problem_users(problem, p, ROLE_RESETS).count > 0)
            VEC_PUSH(changes[p], (FormulaTerm){add_count(refuter->simplex), -1});
        uint32_t gain = refuter->gains[p] =
            simplex_add_sum(refuter->simplex, changes[p].items, changes[p].count);
        int64_t initial = problem->initial[p];
        simplex_impose(refuter->simplex, (Limit){gain, false, ranges[p].low - initial}, 0);
        if (ranges[p].high != INT64_MAX)
            simplex_impose(refuter->simplex, (Limit){gain, true, ranges[p].high - initial}, 0);
        VEC_FREE(changes[p]);
    }
    free(changes);
    free(ranges);
}

// A sum and its opposite share a variable, unless a `fresh` one is wanted.
static Limit limit_for(Refuter *refuter, const Formula *comparison, bool fresh) {
    int64_t sign = comparison->terms->factor > 0 ? 1 : -1, bound = comparison->bound;
    LinearTerms terms = {0};
    Bytes key = {0};
    for (uint32_t i = 0; i < comparison->term_count; i++) {
        FormulaTerm term = comparison->terms[i];
        bound -= term.factor * refuter->problem->initial[term.index];
        VEC_PUSH(terms, (FormulaTerm){refuter->gains[term.index], sign * term.factor});
        encode_unsigned(&key, term.index);
        encode_signed(&key, sign * term.factor);
    }
    Limit limit = {terms.items->index, sign > 0, sign * bound};
    if (fresh) {
        limit.variable = simplex_add_sum(refuter->simplex, terms.items, terms.count);
    } else if (terms.count > 1 || terms.items->factor > 1) {
        uint32_t sum = key_set_add(&refuter->sums, key.items, key.count);
        if (sum == refuter->sum_variables.count)
            VEC_PUSH(refuter->sum_variables,
                     simplex_add_sum(refuter->simplex, terms.items, terms.count));
        limit.variable = refuter->sum_variables.items[sum];
    }
    VEC_FREE(terms);
    VEC_FREE(key);
    return limit;
}

static Demand demand_of(Refuter *refuter, const Formula *formula) {
    if (formula->kind == FORMULA_AT_MOST)
        return (Demand){formula->kind, .limit = limit_for(refuter, formula, false)};
    Demand *operands = ARENA_NEW(&refuter->problem->arena, Demand, formula->operand_count);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        operands[i] = demand_of(refuter, &formula->operands[i]);
    bool any = formula->kind == FORMULA_OR || formula->kind == FORMULA_FALSE;
    return (Demand){any ? FORMULA_OR : FORMULA_AND, formula->operand_count, .items = operands};
}

static void assume(Refuter *refuter, const Demand *demand, uint32_t level) {
    simplex_spend(refuter->simplex, 1);
    if (demand->kind == FORMULA_AT_MOST)
        simplex_impose(refuter->simplex, demand->limit, level);
    else if (demand->kind == FORMULA_OR)
        VEC_PUSH(refuter->choices, (Disjunction){demand, .level = level});
    else
        VEC_EACH (operand, *demand)
            assume(refuter, operand, level);
}

static bool is_met(Simplex *simplex, const Demand *demand) {
    if (demand->kind == FORMULA_AT_MOST)
        return simplex_meets(simplex, demand->limit);
    bool decisive = demand->kind == FORMULA_OR;
    VEC_EACH (operand, *demand)
        if (is_met(simplex, operand) == decisive)
            return decisive;
    return !decisive;
}

// Of those that the solution does not meet, one with the fewest options; else NO_INDEX.
static uint32_t unmet_choice(Refuter *refuter) {
    uint32_t best = NO_INDEX;
    size_t fewest = SIZE_MAX;
    for (uint32_t i = 0; i < refuter->choices.count; i++) {
        const Disjunction *choice = &refuter->choices.items[i];
        if (!choice->taken && choice->options->count < fewest &&
            !is_met(refuter->simplex, choice->options)) {
            best = i;
            fewest = choice->options->count;
        }
    }
    simplex_spend(refuter->simplex, refuter->choices.count / 4);
    return best;
}

// One that the limits alone leave at most one option, or else NO_INDEX.
static uint32_t forced_choice(Refuter *refuter) {
    simplex_spend(refuter->simplex, refuter->choices.count / 4);
    for (uint32_t i = 0; i < refuter->choices.count; i++) {
        const Disjunction *choice = &refuter->choices.items[i];
        size_t left = choice->taken ? 2 : 0;
        for (size_t j = 0; j < choice->options->count && left < 2; j++) {
            const Demand *option = &choice->options->items[j];
            left += option->kind != FORMULA_AT_MOST ||
                    !simplex_excludes(refuter->simplex, option->limit);
        }
        if (left < 2)
            return i;
    }
    return NO_INDEX;
}

// If the solution has emptied a trap, it is ruled out for good.
static bool refill_trap(Refuter *refuter) {
    Problem *problem = refuter->problem;
    bool *in_trap = NEW(bool, problem->place_count), marked = false;
    for (uint32_t p = 0; p < problem->place_count; p++)
        in_trap[p] =
            simplex_meets(refuter->simplex, (Limit){refuter->gains[p], true, -problem->initial[p]});
    shrink_to_trap(problem->question->search.net, in_trap);
    simplex_spend(refuter->simplex, 4 * problem->effects.all.count);
    LinearTerms terms = {0};
    for (uint32_t p = 0; p < problem->place_count; p++)
        if (in_trap[p]) {
            VEC_PUSH(terms, (FormulaTerm){p, -1});
            marked |= problem->initial[p] > 0;
        }
    Formula holds_token = {FORMULA_AT_MOST, .term_count = (uint32_t)terms.count,
                           .terms = terms.items, .bound = -1};
    if (marked)
        simplex_impose(refuter->simplex, limit_for(refuter, &holds_token, true), 0);
    VEC_FREE(terms);
    free(in_trap);
    return marked;
}

// Assumes the last case's next option or, if none is left, that of an earlier one. False once there
// are no more cases. One that no contradiction has needed is passed over: they would all recur.
static bool assume_next_option(Refuter *refuter) {
    for (; refuter->cases.count > 0; refuter->cases.count--) {
        uint32_t level = (uint32_t)refuter->cases.count;
        Case *last = &VEC_LAST(refuter->cases);
        Disjunction *choice = &refuter->choices.items[last->choice];
        bool needed = refuter->blamed.items[level];
        simplex_retract(refuter->simplex, level);
        refuter->choices.count = last->choice_count;
        refuter->blamed.items[level] = false;
        choice->taken = needed && last->option < choice->options->count;
        if (choice->taken) {
            assume(refuter, &choice->options->items[last->option++], level);
            return true;
        }
        refuter->blamed.items[choice->level] |= needed;
    }
    return false;
}

static void open_case(Refuter *refuter, uint32_t choice) {
    VEC_PUSH(refuter->cases, (Case){choice, 0, refuter->choices.count});
    refuter->blamed.count = refuter->cases.count;
    VEC_PUSH(refuter->blamed, true);
}

// Whether what has been assumed cannot all hold.
static bool refutes(Refuter *refuter) {
    VEC_PUSH(refuter->blamed, false);
    while (!effort_cancelled(&refuter->problem->question->search.effort)) {
        SimplexResult result = simplex_compare_limits(refuter->simplex, refuter->blamed.items);
        uint32_t choice = result == SIMPLEX_CONSISTENT ? forced_choice(refuter) : NO_INDEX;
        if (result == SIMPLEX_CONSISTENT && choice == NO_INDEX) {
            result = simplex_solve(refuter->simplex, refuter->blamed.items);
            choice = result == SIMPLEX_CONSISTENT ? unmet_choice(refuter) : NO_INDEX;
        }
        if (choice != NO_INDEX)
            open_case(refuter, choice);
        if (choice != NO_INDEX || result == SIMPLEX_CONTRADICTED) {
            if (!assume_next_option(refuter))
                return true;
        } else if (result == SIMPLEX_GAVE_UP || !refill_trap(refuter)) {
            break;
        }
    }
    return false;
}

static Formula death_in_counts(void *context, const Formula *atom) {
    Problem *problem = context;
    if (atom->kind != FORMULA_DEAD)
        return *atom;
    Formula *enabled = ARENA_NEW(&problem->arena, Formula, problem->transition_count);
    for (uint32_t t = 0; t < problem->transition_count; t++)
        enabled[t] = problem_enabling(problem, t);
    Formula any = {FORMULA_OR, problem->transition_count, .operands = enabled};
    return formula_over(&problem->arena, FORMULA_NOT, &any, 1);
}

static bool rules_goal_out(Problem *problem) {
    Refuter refuter = {
        .problem = problem,
        .simplex = simplex_new(WORK_LEAST + WORK_AN_ARC * (int64_t)problem->effects.all.count,
                               &problem->question->search.effort),
        .gains = NEW(uint32_t, problem->place_count),
    };
    add_equations(&refuter);
    Formula goal = formula_rewritten(&(Rewriter){&problem->arena, death_in_counts, problem},
                                     problem->goal, true);
    Demand demand = demand_of(&refuter, &goal);
    assume(&refuter, &demand, 0);
    bool refuted = refutes(&refuter);
    simplex_free(refuter.simplex);
    free(refuter.gains);
    key_set_free(&refuter.sums);
    VEC_FREE(refuter.sum_variables);
    VEC_FREE(refuter.choices);
    VEC_FREE(refuter.cases);
    VEC_FREE(refuter.blamed);
    return refuted;
}

bool decide_by_equation(const Question *question, Verdict *verdict) {
    Problem problem;
    if (!problem_init(&problem, question))
        return false;
    bool refuted = problem.goal && rules_goal_out(&problem);
    if (refuted)
        verdict->answer = answer_not(problem.if_found);
    problem_free(&problem);
    return refuted;
}
