// Formulas in a normal form, with their atoms replaced and what is constant folded away.
#pragma once
#include "engine/net/formula.h"

typedef VEC(Formula) Formulas;
typedef VEC(FormulaTerm) LinearTerms;

// `replace` gives a formula with no temporal operator to stand for an atom. All that is made goes
// into the arena.
typedef struct {
    Arena *arena;
    Formula (*replace)(void *context, const Formula *atom);
    void *context;
} Rewriter;

// The formula, or its negation if not `truth`. `!` is left only on an until, and on atoms other
// than comparisons; no `&` stands directly in another, nor any `|`.
Formula formula_rewritten(const Rewriter *rewriter, const Formula *formula, bool truth);

// The same, but that an outermost `EF` or `AG` on a test of one state stays, so that a search still
// finds a trace for it.
const Formula *question_rewritten(const Rewriter *rewriter, const Formula *formula);

static inline Formula formula_constant(bool truth) {
    return (Formula){.kind = truth ? FORMULA_TRUE : FORMULA_FALSE};
}
static inline bool formula_is_constant(const Formula *formula) {
    return formula->kind == FORMULA_TRUE || formula->kind == FORMULA_FALSE;
}

// The sum of the terms is at most, or at least, the bound. They are copied.
Formula formula_at_most(Arena *arena, const FormulaTerm *terms, size_t count, int64_t bound);
Formula formula_at_least(Arena *arena, const FormulaTerm *terms, size_t count, int64_t bound);

// Among terms in order of index, as those make them. NULL if there is none.
const FormulaTerm *formula_find_term(const FormulaTerm *terms, size_t count, uint32_t index);

// Whether steps that change none of its atoms can be added or left out without its noticing.
bool formula_ignores_stutter(const Formula *formula);

// For a formula with no temporal operator and no atoms but comparisons and `dead`.
bool formula_holds_of(const Formula *formula, const int64_t *counts, bool dead);

// Its operators and terms.
size_t formula_size(const Formula *formula);
