#include "analysis/reduce/problem.h"

#include "engine/base/encoding.h"

// Reductions move constants from one side of a comparison to the other, and add factors up.
#define COMPARISON_MAX (INT64_C(1) << 60)

void range_widen(Range *range, const Effect *effect) {
    if (effect->resets) {
        range->low = MIN_OF(range->low, effect->change);
        range->high = MAX_OF(range->high, effect->change);
    } else if (effect->change < 0) {
        range->low = MIN_OF(range->low, effect->least + effect->change);
    } else if (effect->change > 0) {
        range->high = effect->most == INT64_MAX
                          ? INT64_MAX
                          : MAX_OF(range->high, effect->most + effect->change);
    }
}

bool question_is_reducible(const Question *question) {
    return question->search.view == VIEW_ORDERS && !question->search.start &&
           !formula_contains(question->formula, FORMULA_FIRING, FORMULA_FIRING);
}

static bool weights_are_small(const Net *net) {
    for (uint32_t t = 0; t < net->transition_count; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_KINDS]; i++)
            if (net->transitions[t].arcs[i].weight > REDUCIBLE_WEIGHT_MAX)
                return false;
    return true;
}

static bool sums_are_small(const Net *net, const Formula *formula) {
    double size = (double)formula->bound * (formula->bound < 0 ? -1 : 1);
    for (uint32_t i = 0; formula->kind == FORMULA_AT_MOST && i < formula->term_count; i++) {
        FormulaTerm term = formula->terms[i];
        if (term.factor > REDUCIBLE_WEIGHT_MAX || term.factor < -REDUCIBLE_WEIGHT_MAX)
            return false;
        size += (double)llabs(term.factor) * (double)net->places[term.index].initial_count;
    }
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (!sums_are_small(net, &formula->operands[i]))
            return false;
    return size < (double)COMPARISON_MAX;
}

static Neighbours roles_of(const Problem *problem) {
    size_t lists = (size_t)problem->place_count * ROLE_COUNT;
    Neighbours roles = {.first = NEW(uint32_t, lists + 2)};
    VEC_EACH (effect, problem->effects.all)
        for (Role role = 0; role < ROLE_COUNT; role++)
            roles.first[effect->place * ROLE_COUNT + role + 2] += effect_has_role(effect, role);
    for (size_t i = 2; i < lists + 2; i++)
        roles.first[i] += roles.first[i - 1];
    roles.transitions = NEW(uint32_t, roles.first[lists + 1] + 1);
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        EffectList effects = effects_at(&problem->effects, t);
        VEC_EACH (effect, effects)
            for (Role role = 0; role < ROLE_COUNT; role++)
                if (effect_has_role(effect, role))
                    roles.transitions[roles.first[effect->place * ROLE_COUNT + role + 1]++] = t;
    }
    return roles;
}

static void add_range(Arena *arena, uint32_t place, int64_t least, int64_t most, Formulas *all) {
    FormulaTerm term = {place, 1};
    if (least > 0)
        VEC_PUSH(*all, formula_at_least(arena, &term, 1, least));
    if (most != INT64_MAX)
        VEC_PUSH(*all, formula_at_most(arena, &term, 1, most));
}

static Formula joined(Arena *arena, FormulaKind kind, Formulas *operands) {
    Formula formula = formula_over(arena, kind, operands->items, operands->count);
    VEC_FREE(*operands);
    return formula;
}

Formula problem_enabling(Problem *problem, uint32_t transition) {
    Formulas all = {0};
    EffectList effects = effects_at(&problem->effects, transition);
    VEC_EACH (effect, effects)
        add_range(&problem->arena, effect->place, effect->least, effect->most, &all);
    return joined(&problem->arena, FORMULA_AND, &all);
}

static Formula atom_over_counts(void *context, const Formula *atom) {
    Problem *problem = context;
    const Net *net = problem->question->search.net;
    Formulas operands = {0};
    if (atom->kind == FORMULA_FINAL && net->rules.has_final) {
        for (uint32_t p = 0; p < net->place_count; p++)
            add_range(&problem->arena, p, net->places[p].final_count, net->places[p].final_count,
                      &operands);
        return joined(&problem->arena, FORMULA_AND, &operands);
    }
    if (atom->kind == FORMULA_DEAD || atom->kind == FORMULA_AT_MOST)
        return *atom;
    for (uint32_t i = 0; i < atom->term_count; i++)
        if (atom->kind == FORMULA_ENABLED)
            VEC_PUSH(operands, problem_enabling(problem, atom->terms[i].index));
        else if (value_is_black(atom->colour))
            add_range(&problem->arena, atom->terms[i].index, 1, INT64_MAX, &operands);
    return joined(&problem->arena, FORMULA_OR, &operands);
}

bool problem_init(Problem *problem, const Question *question) {
    const Net *net = question->search.net;
    if (!question_is_reducible(question) || !net_is_plain(net) || !weights_are_small(net) ||
        !sums_are_small(net, question->formula))
        return false;
    *problem = (Problem){.question = question,
                         .place_count = net->place_count,
                         .transition_count = net->transition_count,
                         .initial = NEW(int64_t, net->place_count + 1),
                         .effects = effects_of_net(net)};
    for (uint32_t p = 0; p < net->place_count; p++)
        problem->initial[p] = net->places[p].initial_count;
    problem->roles = roles_of(problem);
    Arena *arena = &problem->arena;
    problem->formula =
        question_rewritten(&(Rewriter){arena, atom_over_counts, problem}, question->formula);
    Reach reach = reach_of(problem->formula);
    if (reach.test) {
        Formula goal = formula_rewritten(&(Rewriter){.arena = arena}, reach.test, reach.truth);
        problem->goal = arena_copy(arena, &goal, 1, sizeof goal);
        problem->if_found = reach.if_found;
    }
    return true;
}

void problem_free(Problem *problem) {
    free(problem->initial);
    effects_free(&problem->effects);
    neighbours_free(&problem->roles);
    arena_free(&problem->arena);
}

static bool can_move(const Problem *problem, const Formula *comparison, uint32_t transition,
                     bool either_way) {
    __int128 change = 0;
    EffectList effects = effects_at(&problem->effects, transition);
    VEC_EACH (effect, effects) {
        const FormulaTerm *term =
            formula_find_term(comparison->terms, comparison->term_count, effect->place);
        if (term && effect->resets)
            return true;
        change += term ? (__int128)term->factor * effect->change : 0;
    }
    return either_way ? change != 0 : change < 0;
}

void problem_movers(const Problem *problem, const Formula *comparison, bool either_way, bool *seen,
                    Indices *movers) {
    Indices candidates = {0};
    for (uint32_t i = 0; i < comparison->term_count; i++)
        for (Role role = ROLE_RAISES; role <= ROLE_LOWERS; role++) {
            IndexSlice users = problem_users(problem, comparison->terms[i].index, role);
            VEC_EACH (t, users) {
                if (!seen[*t])
                    VEC_PUSH(candidates, *t);
                seen[*t] = true;
            }
        }
    VEC_EACH (t, candidates) {
        seen[*t] = false;
        if (can_move(problem, comparison, *t, either_way))
            VEC_PUSH(*movers, *t);
    }
    VEC_FREE(candidates);
}

void effects_encode(EffectList effects, Bytes *out) {
    VEC_EACH (effect, effects) {
        encode_unsigned(out, (uint64_t)effect->place * 2 + effect->resets);
        encode_signed(out, effect->least);
        encode_signed(out, effect->most == INT64_MAX ? -1 : MAX_OF(effect->most, -1) * 2);
        encode_signed(out, effect->change);
    }
    encode_unsigned(out, effects.count);
}
