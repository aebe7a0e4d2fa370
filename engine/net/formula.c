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

void formula_flag_nodes(const Formula *formula, bool *places, bool *transitions) {
    bool *flags = formula_names_places(formula) ? places : transitions;
    for (uint32_t i = 0; i < formula->term_count; i++)
        flags[formula->terms[i].index] = true;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        formula_flag_nodes(&formula->operands[i], places, transitions);
}
