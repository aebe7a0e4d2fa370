#include "typed/plan.h"

#include "engine/value/colour_set.h"

typedef struct {
    Net *net;
    const Transition *transition;
    Evaluator *evaluator;
    bool bound[VARIABLES_MAX];
    Indices binds;             // of the step being considered
    VEC(const Expr *) clauses; // of the guard; NULL once planned
    bool *matched;             // for each arc that takes or reads
    VEC(PlanStep) steps;
} Planner;

// Slots past the transition's own belong to cases and functions inside the expression.
static bool is_known(const Planner *planner, const Expr *expr) {
    if (expr->kind == EXPR_SLOT)
        return expr->slot >= planner->transition->settings.slot_count || planner->bound[expr->slot];
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (!is_known(planner, &expr->operands[i]))
            return false;
    return true;
}

// What cannot fail may be evaluated at any point, and for any values.
static bool is_total(const Expr *expr) {
    if (expr->kind == EXPR_CASE || (expr->kind == EXPR_PRIMITIVE && !expr->primitive->total) ||
        (expr->kind == EXPR_OPERATOR && (expr->op == OP_DIV || expr->op == OP_MOD)))
        return false;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (!is_total(&expr->operands[i]))
            return false;
    return true;
}

static bool mark_bound(Planner *planner, const Expr *pattern) {
    if (pattern->kind == EXPR_SLOT && !is_known(planner, pattern)) {
        planner->bound[pattern->slot] = true;
        VEC_PUSH(planner->binds, pattern->slot);
    } else if (pattern->kind == EXPR_TUPLE || pattern->kind == EXPR_CONS) {
        for (uint32_t i = 0; i < pattern->operand_count; i++)
            if (!mark_bound(planner, &pattern->operands[i]))
                return false;
    } else {
        return is_known(planner, pattern) && is_total(pattern);
    }
    return true;
}

// How many variables the pattern would bind, which it lists; -1 if it cannot be matched yet.
static int count_binds(Planner *planner, const Expr *pattern) {
    planner->binds.count = 0;
    bool matchable = mark_bound(planner, pattern);
    VEC_EACH (slot, planner->binds)
        planner->bound[*slot] = false;
    return matchable ? (int)planner->binds.count : -1;
}

static void add_binding_step(Planner *planner, PlanStep step) {
    step.bind_count = (uint32_t)count_binds(planner, step.pattern);
    step.binds = ARENA_COPY_VEC(&planner->net->arena, planner->binds);
    VEC_PUSH(planner->steps, step);
    VEC_EACH (slot, planner->binds) {
        planner->bound[*slot] = true;
        if (step.kind != STEP_RANGE && planner->transition->settings.slot_sets[*slot]->restricted)
            VEC_PUSH(planner->steps, (PlanStep){.kind = STEP_MEMBER, .index = *slot});
    }
}

static bool plan_equation(Planner *planner, const Expr *clause) {
    for (int side = 0; clause->kind == EXPR_OPERATOR && clause->op == OP_EQUAL && side < 2;
         side++) {
        const Expr *pattern = &clause->operands[side], *value = &clause->operands[1 - side];
        if (is_known(planner, value) && count_binds(planner, pattern) > 0) {
            add_binding_step(planner,
                             (PlanStep){.kind = STEP_EQUATE, .pattern = pattern, .expr = value});
            return true;
        }
    }
    return false;
}

typedef enum {
    CLAUSES_TOTAL,    // only those that cannot fail
    CLAUSES_IN_ORDER, // also the first that is left, which the earlier ones may have protected
    CLAUSES_ANY_ORDER,
} Daring;

static bool plan_clause(Planner *planner, Daring daring) {
    bool is_first = true;
    VEC_EACH (clause, planner->clauses) {
        if (!*clause)
            continue;
        if (daring == CLAUSES_ANY_ORDER || (daring == CLAUSES_IN_ORDER && is_first) ||
            is_total(*clause)) {
            bool is_test = is_known(planner, *clause);
            if (is_test)
                VEC_PUSH(planner->steps, (PlanStep){.kind = STEP_TEST, .expr = *clause});
            if (is_test || plan_equation(planner, *clause)) {
                *clause = NULL;
                return true;
            }
        }
        is_first = false;
    }
    return false;
}

static void add_match(Planner *planner, uint32_t arc) {
    planner->matched[arc] = true;
    add_binding_step(planner, (PlanStep){.kind = STEP_MATCH,
                                         .index = arc,
                                         .pattern = planner->transition->arcs[arc].colour});
}

// Arcs that only test go first, since they cut the search. Then the one that binds most.
static bool plan_arcs(Planner *planner) {
    int most = 0;
    uint32_t best = NO_INDEX;
    for (uint32_t i = 0; i < planner->transition->first_arc[ARC_INHIBITOR]; i++) {
        const Arc *arc = &planner->transition->arcs[i];
        int binds = planner->matched[i] || !arc->colour || arc_is_multiset(arc)
                        ? -1
                        : count_binds(planner, arc->colour);
        if (binds == 0)
            add_match(planner, i);
        if (binds > most) {
            most = binds;
            best = i;
        }
    }
    if (best != NO_INDEX)
        add_match(planner, best);
    return best != NO_INDEX;
}

static bool plan_range(Planner *planner) {
    const Settings *settings = &planner->transition->settings;
    PlanStep step = {.kind = STEP_RANGE};
    for (uint32_t slot = 0; slot < settings->slot_count; slot++) {
        Value colours = planner->bound[slot]
                            ? BLACK
                            : colour_set_members(planner->evaluator, settings->slot_sets[slot]);
        if (!value_is_black(colours) &&
            (value_is_black(step.colours) || colours.object->count < step.colours.object->count)) {
            step.colours = colours;
            step.index = slot;
        }
    }
    if (value_is_black(step.colours))
        return false;
    Expr *pattern = ARENA_NEW(&planner->net->arena, Expr, 1);
    *pattern = (Expr){.kind = EXPR_SLOT, .slot = step.index};
    step.pattern = pattern;
    add_binding_step(planner, step);
    return true;
}

static void gather_clauses(Planner *planner, const Expr *guard) {
    if (guard && guard->kind == EXPR_AND) {
        gather_clauses(planner, &guard->operands[0]);
        gather_clauses(planner, &guard->operands[1]);
    } else if (guard) {
        VEC_PUSH(planner->clauses, guard);
    }
}

static void plan_transition(Net *net, Transition *transition, Evaluator *evaluator) {
    const Settings *settings = &transition->settings;
    Planner planner = {.net = net,
                       .transition = transition,
                       .evaluator = evaluator,
                       .matched = NEW(bool, transition->first_arc[ARC_INHIBITOR])};
    gather_clauses(&planner, settings->guard);
    while (plan_clause(&planner, CLAUSES_TOTAL) || plan_arcs(&planner) ||
           plan_clause(&planner, CLAUSES_IN_ORDER) || plan_range(&planner) ||
           plan_clause(&planner, CLAUSES_ANY_ORDER))
        ;
    for (uint32_t slot = 0; slot < settings->slot_count; slot++)
        if (!planner.bound[slot])
            failure_set(&evaluator->budget->failure, transition->at,
                        "`%s` has a free variable, `%s`, over the colour set `%s`, which is "
                        "infinite or has more than %d colours",
                        transition->name, settings->slot_names[slot],
                        settings->slot_sets[slot]->name, COLOUR_SET_SIZE_MAX);
    Plan *plan = ARENA_NEW(&net->arena, Plan, 1);
    *plan = (Plan){ARENA_COPY_VEC(&net->arena, planner.steps), planner.steps.count};
    transition->plan = plan;
    free(planner.matched);
    VEC_FREE(planner.binds);
    VEC_FREE(planner.clauses);
    VEC_FREE(planner.steps);
}

bool net_plan_bindings(Net *net, Store *store, Failure *failure) {
    Budget budget = {0};
    Evaluator evaluator = {.store = store, .budget = &budget};
    for (uint32_t t = 0; !budget.failure.failed && t < net->transition_count; t++) {
        budget.steps_left = EVAL_STEPS_MAX;
        plan_transition(net, (Transition *)&net->transitions[t], &evaluator);
    }
    *failure = budget.failure;
    return !failure->failed;
}
