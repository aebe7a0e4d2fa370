// A set is closed under two rules. With a disabled transition, it has all that could lift one of
// its blocks. With an enabled one, it has all that this could disable, or that would end
// differently after it. So whatever member a route fires first could have been fired at once.
#include "analysis/reduce/stubborn.h"

// The goal's tree, with the transitions that can bring each comparison nearer to holding.
typedef struct Subgoal {
    const Formula *formula;
    const struct Subgoal *operands;
    IndexSlice helpers;
} Subgoal;

struct Stubborn {
    const Problem *problem;
    Subgoal goal;
    bool *visible; // without a goal: those that can change an atom, and one on every cycle
    const int64_t *counts;
    IndexSlice enabled;
    // An entry equal to `marking` or to `attempt` is a flag that is set; so none needs clearing.
    uint64_t marking, attempt;
    uint64_t *is_enabled, *was_seed, *is_member, *list_added;
    Indices unclosed, chosen, best;
    size_t limit; // an attempt is given up when it has chosen this many
    uint64_t work;
    Arena arena;
};

static Subgoal want_of(Stubborn *stubborn, const Formula *formula, bool *seen) {
    Subgoal *operands = ARENA_NEW(&stubborn->arena, Subgoal, formula->operand_count);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        operands[i] = want_of(stubborn, &formula->operands[i], seen);
    Indices helpers = {0};
    problem_movers(stubborn->problem, formula, !stubborn->problem->goal, seen, &helpers);
    VEC_EACH (t, helpers)
        stubborn->visible[*t] = true;
    Subgoal want = {formula, operands, {ARENA_COPY_VEC(&stubborn->arena, helpers), helpers.count}};
    VEC_FREE(helpers);
    return want;
}

// Numbers the places from 1 in the order that tokens would get to them.
static uint32_t *ranks_along_flow(const Problem *problem) {
    uint32_t *ranks = NEW(uint32_t, problem->place_count + 1);
    bool *followed = NEW(bool, problem->transition_count + 1);
    Indices order = {0};
    for (uint32_t p = 0; p < problem->place_count; p++)
        if (problem->initial[p] > 0) {
            VEC_PUSH(order, p);
            ranks[p] = (uint32_t)order.count;
        }
    for (size_t i = 0; i < order.count; i++) {
        IndexSlice takers = problem_users(problem, order.items[i], ROLE_LOWERS);
        VEC_EACH (t, takers) {
            EffectList effects = followed[*t] ? (EffectList){0} : effects_at(&problem->effects, *t);
            followed[*t] = true;
            VEC_EACH (effect, effects)
                if (effect->change > 0 && ranks[effect->place] == 0) {
                    VEC_PUSH(order, effect->place);
                    ranks[effect->place] = (uint32_t)order.count;
                }
        }
    }
    for (uint32_t p = 0; p < problem->place_count; p++)
        if (ranks[p] == 0)
            ranks[p] = (uint32_t)order.count + 1 + p;
    VEC_FREE(order);
    free(followed);
    return ranks;
}

// Firings that each lower the earliest place that they change cannot go on for ever. If only those
// are ever followed alone, nothing else is put off for ever.
static void flag_cycle_closers(const Problem *problem, bool *flags) {
    uint32_t *ranks = ranks_along_flow(problem);
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        const Effect *earliest = NULL;
        EffectList effects = effects_at(&problem->effects, t);
        VEC_EACH (effect, effects)
            if (effect_changes(effect) &&
                (!earliest || ranks[effect->place] < ranks[earliest->place]))
                earliest = effect;
        flags[t] |= !earliest || earliest->change >= 0;
    }
    free(ranks);
}

Stubborn *stubborn_new(const Problem *problem) {
    if (!problem->goal && !formula_ignores_stutter(problem->formula))
        return NULL;
    Stubborn *stubborn = NEW(Stubborn, 1);
    Arena *arena = &stubborn->arena;
    size_t transitions = problem->transition_count;
    stubborn->problem = problem;
    stubborn->visible = ARENA_NEW(arena, bool, transitions);
    stubborn->is_enabled = ARENA_NEW(arena, uint64_t, transitions);
    stubborn->was_seed = ARENA_NEW(arena, uint64_t, transitions);
    stubborn->is_member = ARENA_NEW(arena, uint64_t, transitions);
    stubborn->list_added = ARENA_NEW(arena, uint64_t, (size_t)problem->place_count * ROLE_COUNT);
    stubborn->goal = want_of(stubborn, problem->goal ? problem->goal : problem->formula,
                             ARENA_NEW(arena, bool, transitions));
    if (!problem->goal)
        flag_cycle_closers(problem, stubborn->visible);
    return stubborn;
}

void stubborn_free(Stubborn *stubborn) {
    if (!stubborn)
        return;
    VEC_FREE(stubborn->unclosed);
    VEC_FREE(stubborn->chosen);
    VEC_FREE(stubborn->best);
    arena_free(&stubborn->arena);
    free(stubborn);
}

uint64_t stubborn_work(const Stubborn *stubborn) {
    return stubborn->work;
}

static bool is_hopeless(const Stubborn *stubborn) {
    return stubborn->chosen.count >= stubborn->limit;
}

static void add(Stubborn *stubborn, IndexSlice transitions) {
    for (size_t i = 0; i < transitions.count && !is_hopeless(stubborn); i++) {
        uint32_t t = transitions.items[i];
        stubborn->work++;
        if (stubborn->is_member[t] == stubborn->attempt)
            continue;
        stubborn->is_member[t] = stubborn->attempt;
        VEC_PUSH(stubborn->unclosed, t);
        if (stubborn->is_enabled[t] == stubborn->marking)
            VEC_PUSH(stubborn->chosen, t);
        // The set would take in all of that seed's, which was no better than the best.
        if (stubborn->was_seed[t] == stubborn->marking)
            stubborn->limit = 0;
    }
}

static void add_users(Stubborn *stubborn, uint32_t place, Role role) {
    uint64_t *added = &stubborn->list_added[place * ROLE_COUNT + role];
    if (*added != stubborn->attempt)
        add(stubborn, problem_users(stubborn->problem, place, role));
    *added = stubborn->attempt;
}

static void add_disablers(Stubborn *stubborn, uint32_t transition) {
    EffectList effects = effects_at(&stubborn->problem->effects, transition);
    VEC_EACH (effect, effects) {
        if (effect_has_role(effect, ROLE_NEEDS))
            add_users(stubborn, effect->place, ROLE_LOWERS);
        if (effect_has_role(effect, ROLE_SHUNS))
            add_users(stubborn, effect->place, ROLE_RAISES);
    }
}

static void add_affected(Stubborn *stubborn, uint32_t transition) {
    EffectList effects = effects_at(&stubborn->problem->effects, transition);
    VEC_EACH (effect, effects) {
        if (effect_has_role(effect, ROLE_LOWERS))
            add_users(stubborn, effect->place, ROLE_NEEDS);
        if (effect_has_role(effect, ROLE_RAISES))
            add_users(stubborn, effect->place, ROLE_SHUNS);
        if (effect_changes(effect))
            add_users(stubborn, effect->place, ROLE_RESETS);
        if (effect->resets)
            add_users(stubborn, effect->place, ROLE_RAISES);
    }
}

// An enabled newcomer costs more than any number of disabled ones that one is likely to meet.
static size_t cost_of_adding(Stubborn *stubborn, uint32_t place, Role role, size_t enough) {
    enum { ENABLED_COST = 16 };
    if (stubborn->list_added[place * ROLE_COUNT + role] == stubborn->attempt)
        return 0;
    size_t cost = 0;
    IndexSlice users = problem_users(stubborn->problem, place, role);
    for (size_t i = 0; i < users.count && cost < enough; i++, stubborn->work++)
        if (stubborn->is_member[users.items[i]] != stubborn->attempt)
            cost += stubborn->is_enabled[users.items[i]] == stubborn->marking ? ENABLED_COST : 1;
    return cost;
}

static void add_enablers(Stubborn *stubborn, uint32_t transition) {
    EffectList effects = effects_at(&stubborn->problem->effects, transition);
    size_t least_cost = SIZE_MAX;
    uint32_t place = 0;
    Role role = ROLE_RAISES;
    for (size_t i = 0; i < effects.count && least_cost > 0; i++) {
        const Effect *effect = &effects.items[i];
        int64_t count = stubborn->counts[effect->place];
        if (count >= effect->least && count <= effect->most)
            continue;
        Role lifts = count < effect->least ? ROLE_RAISES : ROLE_LOWERS;
        size_t cost = cost_of_adding(stubborn, effect->place, lifts, least_cost);
        if (cost < least_cost) {
            least_cost = cost;
            place = effect->place;
            role = lifts;
        }
    }
    add_users(stubborn, place, role);
}

static void begin_attempt(Stubborn *stubborn) {
    stubborn->attempt++;
    stubborn->unclosed.count = stubborn->chosen.count = 0;
    stubborn->limit = stubborn->problem->goal ? stubborn->best.count : 2;
}

// Closes the set, and keeps it if it is the best so far.
static void finish_attempt(Stubborn *stubborn) {
    for (size_t i = 0; i < stubborn->unclosed.count && !is_hopeless(stubborn); i++) {
        uint32_t t = stubborn->unclosed.items[i];
        stubborn->work += effects_at(&stubborn->problem->effects, t).count;
        if (stubborn->is_enabled[t] == stubborn->marking)
            add_affected(stubborn, t);
        else
            add_enablers(stubborn, t);
    }
    if (!is_hopeless(stubborn))
        VEC_ASSIGN(stubborn->best, stubborn->chosen);
}

static bool holds(const Stubborn *stubborn, const Subgoal *want) {
    return formula_holds_of(want->formula, stubborn->counts, false);
}

// Adds transitions of which one must fire before the formula, which is false, can hold.
static void add_needed_by(Stubborn *stubborn, const Subgoal *want) {
    FormulaKind kind = want->formula->kind;
    if (kind == FORMULA_DEAD)
        add_disablers(stubborn, stubborn->enabled.items[0]);
    add(stubborn, want->helpers);
    for (uint32_t i = 0; i < want->formula->operand_count; i++)
        if (kind == FORMULA_OR || !holds(stubborn, &want->operands[i])) {
            add_needed_by(stubborn, &want->operands[i]);
            if (kind == FORMULA_AND)
                return;
        }
}

// Without a goal, the seed itself must be invisible, and alone in its set.
static void try_seeds(Stubborn *stubborn) {
    bool alone = !stubborn->problem->goal;
    for (size_t i = 0; i < stubborn->enabled.count && stubborn->best.count > 1; i++) {
        uint32_t seed = stubborn->enabled.items[i];
        if (alone && stubborn->visible[seed])
            continue;
        begin_attempt(stubborn);
        add(stubborn, (IndexSlice){&seed, alone});
        add_disablers(stubborn, seed);
        finish_attempt(stubborn);
        stubborn->was_seed[seed] = stubborn->marking;
    }
}

// Any one thing that the goal lacks will do. `dead` comes last, since its seeds leave flags.
static void try_each_lack(Stubborn *stubborn) {
    bool several = stubborn->goal.formula->kind == FORMULA_AND, must_die = false;
    const Subgoal *wants = several ? stubborn->goal.operands : &stubborn->goal;
    size_t count = several ? stubborn->goal.formula->operand_count : 1;
    for (size_t i = 0; i < count && (i == 0 || stubborn->best.count > 1); i++) {
        must_die |= wants[i].formula->kind == FORMULA_DEAD;
        if (wants[i].formula->kind == FORMULA_DEAD || holds(stubborn, &wants[i]))
            continue;
        begin_attempt(stubborn);
        add_needed_by(stubborn, &wants[i]);
        finish_attempt(stubborn);
    }
    if (must_die)
        try_seeds(stubborn);
}

IndexSlice stubborn_choose(Stubborn *stubborn, const int64_t *counts, IndexSlice enabled) {
    if (enabled.count == 0)
        return enabled;
    stubborn->counts = counts;
    stubborn->enabled = enabled;
    stubborn->marking++;
    VEC_EACH (t, enabled)
        stubborn->is_enabled[*t] = stubborn->marking;
    VEC_ASSIGN(stubborn->best, enabled);
    if (stubborn->problem->goal)
        try_each_lack(stubborn);
    else
        try_seeds(stubborn);
    return (IndexSlice){stubborn->best.items, stubborn->best.count};
}
