// Gaussian elimination on the incidence matrix. Each row holds a weighting of nodes and the effect
// of that weighting on every column. A row with no effect left is an invariant. The cheapest column
// is eliminated first. That keeps rows short, and puts off any region of the net whose rows
// multiply until all the others are done.
#pragma once
#include "analysis/invariants.h"
#include "analysis/invariants/sparse.h"

typedef struct {
    Sparse vector;    // its effects by column, then node n's weight at index `column_count + n`
    uint32_t effects; // how many entries are effects
} TableauRow;

typedef struct {
    Indices rows; // with an effect here; some may have been removed since
    int64_t gaining, losing, entries;
    bool changed;
    uint32_t version;
} Column;

typedef struct {
    VEC(TableauRow) rows; // a removed row is empty
    Column *columns;
    uint32_t column_count, node_count;
    Indices changed;
    VEC(struct Candidate) heap;
    int64_t steps_left;
} Tableau;

static inline int64_t arc_effect(const Arc *arc) {
    return arc->kind == ARC_OUTPUT ? arc->weight : arc->kind == ARC_INPUT ? -arc->weight : 0;
}

// One row for each node that may be in an invariant. `steps` is on top of what reading a net of
// this size takes.
Tableau tableau_new(const Net *net, InvariantKind kind, int64_t steps);
void tableau_free(Tableau *tableau);

// Takes the vector, and returns the row's number.
uint32_t tableau_add(Tableau *tableau, Sparse vector);
void tableau_remove(Tableau *tableau, uint32_t row);

// The cheapest column on which some row has an effect, or NO_INDEX. The caller must remove all
// such rows.
uint32_t tableau_next_column(Tableau *tableau);
// Lists the rows that have a positive, and a negative, effect on the column.
void tableau_sides(const Tableau *tableau, uint32_t column, Indices *gaining, Indices *losing);

#define WEIGHTS_EACH(entry, row)                                                                   \
    for (const SparseEntry *entry = (row)->vector.items + (row)->effects;                          \
         entry < (row)->vector.items + (row)->vector.count; entry++)
