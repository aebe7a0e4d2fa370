// Questions about invariants that linear algebra decides without listing the minimal ones.
#include "analysis/invariants/tableau.h"

struct InvariantBasis {
    Tableau tableau; // with every column eliminated
};

bool is_t_invariant(const Net *net, const int64_t *firings) {
    __int128 *changes = NEW(__int128, net->place_count);
    bool balanced = true;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        for (uint32_t i = 0; firings[t] != 0 && i < transition->first_arc[ARC_KINDS]; i++) {
            const Arc *arc = &transition->arcs[i];
            if (place_is_open(&net->places[arc->place]))
                continue;
            balanced &= !arc_weight_varies(arc);
            changes[arc->place] += (__int128)firings[t] * arc_effect(arc);
        }
    }
    for (uint32_t place = 0; place < net->place_count; place++)
        balanced &= changes[place] == 0;
    free(changes);
    return balanced;
}

// Gaussian elimination, with the shortest row as the pivot.
static void eliminate(Tableau *tableau, uint32_t column, Indices rows) {
    uint32_t pivot = rows.items[0];
    VEC_EACH (row, rows)
        if (tableau->rows.items[*row].vector.count < tableau->rows.items[pivot].vector.count)
            pivot = *row;
    VEC_EACH (row, rows) {
        if (*row == pivot || tableau->steps_left < 0)
            continue;
        tableau_add(tableau, sparse_cancel(&tableau->rows.items[*row].vector,
                                           &tableau->rows.items[pivot].vector, column));
        tableau_remove(tableau, *row);
    }
    tableau_remove(tableau, pivot);
}

InvariantBasis *invariant_basis_new(const Net *net, int64_t steps) {
    InvariantBasis *basis = NEW(InvariantBasis, 1);
    Tableau *tableau = &basis->tableau;
    *tableau = tableau_new(net, P_INVARIANTS, steps);
    Indices rows = {0}, losing = {0};
    uint32_t column;
    while (tableau->steps_left >= 0 && (column = tableau_next_column(tableau)) != NO_INDEX) {
        tableau_sides(tableau, column, &rows, &losing);
        VEC_APPEND(rows, losing.items, losing.count);
        eliminate(tableau, column, rows);
    }
    VEC_FREE(rows);
    VEC_FREE(losing);
    if (tableau->steps_left >= 0)
        return basis;
    invariant_basis_free(basis);
    return NULL;
}

void invariant_basis_free(InvariantBasis *basis) {
    if (basis)
        tableau_free(&basis->tableau);
    free(basis);
}

bool invariant_basis_agrees(const InvariantBasis *basis, const int64_t *counts,
                            const int64_t *other_counts) {
    mpz_t sum, weight;
    mpz_inits(sum, weight, NULL);
    for (size_t r = 0; r < basis->tableau.rows.count; r++) {
        const TableauRow *row = &basis->tableau.rows.items[r];
        for (uint32_t i = 0; i < row->vector.count; i++) {
            uint32_t place = row->vector.items[i].index - basis->tableau.column_count;
            sparse_get(&row->vector, i, weight);
            mpz_mul_si(weight, weight, counts[place] - other_counts[place]);
            mpz_add(sum, sum, weight);
        }
        if (mpz_sgn(sum) != 0)
            break;
    }
    bool agrees = mpz_sgn(sum) == 0;
    mpz_clears(sum, weight, NULL);
    return agrees;
}
