#include "support/naive_checker.h"

uint32_t naive_watched(const Formula *formula) {
    uint32_t watched = 0;
    for (uint32_t i = 0; formula->kind == FORMULA_FIRING && i < formula->term_count; i++)
        watched |= 1U << formula->terms[i].index;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        watched |= naive_watched(&formula->operands[i]);
    return watched;
}

static bool atom_holds(const NaiveNode *node, const Formula *atom) {
    int64_t sum = 0;
    bool any = false;
    for (uint32_t i = 0; i < atom->term_count; i++) {
        uint32_t index = atom->terms[i].index;
        if (atom->kind == FORMULA_AT_MOST)
            sum += atom->terms[i].factor * node->state.present.counts[index];
        else if (atom->kind == FORMULA_HAS)
            any |= marking_count_colour(&node->state.present, index, atom->colour) > 0;
        else if (atom->kind == FORMULA_ENABLED)
            any |= node->enabled >> index & 1;
        else
            any |= (node->fired >> index & 1) || state_is_running(&node->state, index);
    }
    return any || atom->kind == FORMULA_TRUE ||
           (atom->kind == FORMULA_AT_MOST && sum <= atom->bound) ||
           (atom->kind == FORMULA_DEAD && node->edges.count == 0) ||
           (atom->kind == FORMULA_FINAL && marking_is_final(&node->state.present));
}

static bool holds_next(const NaiveNode *node, const bool *set, bool all) {
    if (node->edges.count == 0)
        return set[node->quiet];
    VEC_EACH (edge, node->edges)
        if (set[edge->target] != all)
            return !all;
    return all;
}

static bool holds_at(const NaiveNode *node, size_t at, const Formula *formula,
                     bool *const *operands, const bool *so_far, bool dead_states_end) {
    FormulaKind kind = formula->kind;
    bool all = kind == FORMULA_AX || kind == FORMULA_AF || kind == FORMULA_AG || kind == FORMULA_AU;
    uint32_t true_operands = 0;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        true_operands += operands[i][at];
    switch (kind) {
    case FORMULA_NOT:
        return true_operands == 0;
    case FORMULA_AND:
        return true_operands == formula->operand_count;
    case FORMULA_OR:
        return true_operands > 0;
    case FORMULA_EX:
    case FORMULA_AX:
        return dead_states_end && node->edges.count == 0 ? all : holds_next(node, operands[0], all);
    case FORMULA_EF:
    case FORMULA_AF:
        return operands[0][at] || holds_next(node, so_far, all);
    case FORMULA_EG:
    case FORMULA_AG:
        return operands[0][at] && holds_next(node, so_far, all);
    case FORMULA_EU:
    case FORMULA_AU:
        return operands[1][at] || (operands[0][at] && holds_next(node, so_far, all));
    default:
        return atom_holds(node, formula);
    }
}

bool *naive_holds(const NaiveGraph *graph, const Formula *formula, bool dead_states_end) {
    bool **operands = NEW(bool *, formula->operand_count), *set = NEW(bool, graph->nodes.count);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        operands[i] = naive_holds(graph, &formula->operands[i], dead_states_end);
    memset(set, formula->kind == FORMULA_EG || formula->kind == FORMULA_AG, graph->nodes.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t at = graph->nodes.count; at-- > 0;) {
            bool holds =
                holds_at(&graph->nodes.items[at], at, formula, operands, set, dead_states_end);
            changed |= holds != set[at];
            set[at] = holds;
        }
    }
    for (uint32_t i = 0; i < formula->operand_count; i++)
        free(operands[i]);
    free(operands);
    return set;
}
