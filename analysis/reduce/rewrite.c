#include "analysis/reduce/rewrite.h"

#include "analysis/methods.h"

static int compare_terms(const void *a, const void *b) {
    return COMPARE(((const FormulaTerm *)a)->index, ((const FormulaTerm *)b)->index);
}

static Formula comparison(Arena *arena, const FormulaTerm *terms, size_t count, int64_t sign,
                          int64_t bound) {
    FormulaTerm *own = arena_copy(arena, terms, count, sizeof *terms);
    if (count > 1)
        qsort(own, count, sizeof *own, compare_terms);
    uint32_t kept = 0;
    bool can_rise = false, can_fall = false;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && own[i + 1].index == own[i].index) {
            own[i + 1].factor += own[i].factor;
        } else if (own[i].factor != 0) {
            own[kept] = (FormulaTerm){own[i].index, own[i].factor * sign};
            *(own[kept++].factor > 0 ? &can_rise : &can_fall) = true;
        }
    }
    if (bound >= 0 ? !can_rise : !can_fall)
        return formula_constant(bound >= 0);
    return (Formula){.kind = FORMULA_AT_MOST, .term_count = kept, .terms = own, .bound = bound};
}

Formula formula_at_most(Arena *arena, const FormulaTerm *terms, size_t count, int64_t bound) {
    return comparison(arena, terms, count, 1, bound);
}

Formula formula_at_least(Arena *arena, const FormulaTerm *terms, size_t count, int64_t bound) {
    return comparison(arena, terms, count, -1, -bound);
}

const FormulaTerm *formula_find_term(const FormulaTerm *terms, size_t count, uint32_t index) {
    return bsearch(&(FormulaTerm){.index = index}, terms, count, sizeof *terms, compare_terms);
}

static Formula atom_rewritten(const Rewriter *rewriter, const Formula *atom, bool truth) {
    Arena *arena = rewriter->arena;
    if (formula_is_constant(atom))
        return formula_constant(truth == (atom->kind == FORMULA_TRUE));
    if (rewriter->replace) {
        Formula replacement = rewriter->replace(rewriter->context, atom);
        return formula_rewritten(&(Rewriter){.arena = arena}, &replacement, truth);
    }
    if (atom->kind != FORMULA_AT_MOST)
        return truth ? *atom : formula_over(arena, FORMULA_NOT, atom, 1);
    return truth ? formula_at_most(arena, atom->terms, atom->term_count, atom->bound)
                 : formula_at_least(arena, atom->terms, atom->term_count, atom->bound + 1);
}

static Formula junction_rewritten(const Rewriter *rewriter, const Formula *formula, bool truth) {
    bool all = truth == (formula->kind == FORMULA_AND), settled = false;
    FormulaKind kind = all ? FORMULA_AND : FORMULA_OR;
    Formulas operands = {0};
    for (uint32_t i = 0; i < formula->operand_count && !settled; i++) {
        Formula operand = formula_rewritten(rewriter, &formula->operands[i], truth);
        if (formula_is_constant(&operand))
            settled = all != (operand.kind == FORMULA_TRUE);
        else if (operand.kind == kind)
            VEC_APPEND(operands, operand.operands, operand.operand_count);
        else
            VEC_PUSH(operands, operand);
    }
    Formula result = settled || operands.count == 0 ? formula_constant(all != settled)
                     : operands.count == 1
                         ? operands.items[0]
                         : formula_over(rewriter->arena, kind, operands.items, operands.count);
    VEC_FREE(operands);
    return result;
}

static Formula path_rewritten(const Rewriter *rewriter, FormulaKind kind, const Formula *operand,
                              bool truth) {
    static const FormulaKind DUALS[] = {
        [FORMULA_EX] = FORMULA_AX, [FORMULA_AX] = FORMULA_EX, [FORMULA_EF] = FORMULA_AG,
        [FORMULA_AG] = FORMULA_EF, [FORMULA_AF] = FORMULA_EG, [FORMULA_EG] = FORMULA_AF};
    kind = truth ? kind : DUALS[kind];
    Formula inner = formula_rewritten(rewriter, operand, truth);
    // `EX true` and `AX false` stay: they ask whether there is a next state.
    bool same = kind == FORMULA_EX   ? inner.kind == FORMULA_FALSE
                : kind == FORMULA_AX ? inner.kind == FORMULA_TRUE
                                     : formula_is_constant(&inner) || inner.kind == kind;
    return same ? inner : formula_over(rewriter->arena, kind, &inner, 1);
}

static Formula until_rewritten(const Rewriter *rewriter, const Formula *formula, bool truth) {
    Rewriter again = {.arena = rewriter->arena};
    Formula sides[] = {formula_rewritten(rewriter, &formula->operands[0], true),
                       formula_rewritten(rewriter, &formula->operands[1], true)};
    if (formula_is_constant(&sides[1]) || sides[0].kind == FORMULA_FALSE)
        return formula_rewritten(&again, &sides[1], truth);
    if (sides[0].kind == FORMULA_TRUE)
        return path_rewritten(&again, formula->kind == FORMULA_EU ? FORMULA_EF : FORMULA_AF,
                              &sides[1], truth);
    Formula until = formula_over(rewriter->arena, formula->kind, sides, 2);
    return truth ? until : formula_over(rewriter->arena, FORMULA_NOT, &until, 1);
}

Formula formula_rewritten(const Rewriter *rewriter, const Formula *formula, bool truth) {
    if (formula->kind < FORMULA_NOT)
        return atom_rewritten(rewriter, formula, truth);
    if (formula->kind == FORMULA_NOT)
        return formula_rewritten(rewriter, formula->operands, !truth);
    if (formula->kind < FORMULA_EX)
        return junction_rewritten(rewriter, formula, truth);
    if (formula->kind < FORMULA_EU)
        return path_rewritten(rewriter, formula->kind, formula->operands, truth);
    return until_rewritten(rewriter, formula, truth);
}

const Formula *question_rewritten(const Rewriter *rewriter, const Formula *formula) {
    Reach reach = reach_of(formula);
    Formula result = reach.test ? formula_rewritten(rewriter, reach.test, reach.truth)
                                : formula_rewritten(rewriter, formula, true);
    if (reach.test)
        result = formula_over(rewriter->arena, FORMULA_EF, &result, 1);
    if (reach.test && reach.if_found == ANSWER_NO)
        result = formula_over(rewriter->arena, FORMULA_NOT, &result, 1);
    return arena_copy(rewriter->arena, &result, 1, sizeof result);
}

// Any step may be the one that ends in `dead`, but whether the net must end is not about which.
static bool asks_about_termination(const Formula *formula) {
    if (formula->kind == FORMULA_EG)
        return formula->operands->kind == FORMULA_NOT &&
               formula->operands->operands->kind == FORMULA_DEAD;
    return formula->kind == FORMULA_AF && formula->operands->kind == FORMULA_DEAD;
}

bool formula_ignores_stutter(const Formula *formula) {
    return asks_about_termination(formula) ||
           (!formula_contains(formula, FORMULA_EX, FORMULA_AX) &&
            !formula_contains(formula, FORMULA_DEAD, FORMULA_DEAD));
}

bool formula_holds_of(const Formula *formula, const int64_t *counts, bool dead) {
    if (formula->kind == FORMULA_AT_MOST) {
        __int128 sum = 0;
        for (uint32_t i = 0; i < formula->term_count; i++)
            sum += (__int128)formula->terms[i].factor * counts[formula->terms[i].index];
        return sum <= formula->bound;
    }
    if (formula->kind < FORMULA_NOT)
        return formula->kind == FORMULA_DEAD ? dead : formula->kind == FORMULA_TRUE;
    if (formula->kind == FORMULA_NOT)
        return !formula_holds_of(formula->operands, counts, dead);
    bool decisive = formula->kind == FORMULA_OR;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (formula_holds_of(&formula->operands[i], counts, dead) == decisive)
            return decisive;
    return !decisive;
}

size_t formula_size(const Formula *formula) {
    size_t size = 1 + formula->term_count;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        size += formula_size(&formula->operands[i]);
    return size;
}
