#include "engine/net/formula.h"

Formula formula_over(Arena *arena, FormulaKind kind, const Formula *operands, size_t count) {
    return (Formula){.kind = kind,
                     .operand_count = (uint32_t)count,
                     .operands = arena_copy(arena, operands, count, sizeof *operands)};
}

bool formula_contains(const Formula *formula, FormulaKind first, FormulaKind last) {
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (formula_contains(&formula->operands[i], first, last))
            return true;
    return formula->kind >= first && formula->kind <= last;
}

size_t formula_count_bounds(const Formula *formula) {
    size_t count = rat_valid(formula->within);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        count += formula_count_bounds(&formula->operands[i]);
    return count;
}

bool formula_spans_nets(const Formula *formula) {
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (formula_spans_nets(&formula->operands[i]))
            return true;
    return formula->term_nets != NULL;
}

const Net *formula_first_net(const Formula *formula, const Net *own) {
    const Net *first = NULL;
    if (formula->term_count > 0 && formula->kind != FORMULA_SOUNDS)
        first = formula_term_net(formula, 0) ? formula_term_net(formula, 0) : own;
    for (uint32_t i = 0; !first && i < formula->operand_count; i++)
        first = formula_first_net(&formula->operands[i], own);
    return first;
}

void formula_flag_nodes(const Formula *formula, bool *places, bool *transitions) {
    bool *flags = formula_names_places(formula) ? places : transitions;
    for (uint32_t i = 0; i < formula->term_count; i++)
        flags[formula->terms[i].index] = true;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        formula_flag_nodes(&formula->operands[i], places, transitions);
}
