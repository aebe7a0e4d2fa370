#include "analysis/invariants/tableau.h"

#include "engine/base/heap.h"
#include "engine/net/binding.h"

// Merging a long ring in balanced halves touches each arc about this often.
enum { STEPS_FOR_EACH_ARC = 100 };

typedef struct Candidate {
    int64_t growth, entries;
    uint32_t column, version;
} Candidate;

static bool is_cheaper(const Candidate *a, const Candidate *b) {
    if (a->growth != b->growth)
        return a->growth < b->growth;
    return a->entries != b->entries ? a->entries < b->entries : a->column < b->column;
}

static void tally(Tableau *tableau, const TableauRow *row, int64_t change) {
    for (uint32_t i = 0; i < row->effects; i++) {
        SparseEntry effect = row->vector.items[i];
        Column *column = &tableau->columns[effect.index];
        *(effect.value > 0 ? &column->gaining : &column->losing) += change;
        column->entries += change * row->vector.count;
        if (!column->changed)
            VEC_PUSH(tableau->changed, effect.index);
        column->changed = true;
    }
}

uint32_t tableau_add(Tableau *tableau, Sparse vector) {
    uint32_t number = (uint32_t)tableau->rows.count;
    TableauRow row = {.vector = vector};
    for (; vector.items[row.effects].index < tableau->column_count; row.effects++)
        VEC_PUSH(tableau->columns[vector.items[row.effects].index].rows, number);
    tally(tableau, &row, 1);
    tableau->steps_left -= sparse_cost(&vector) + row.effects;
    VEC_PUSH(tableau->rows, row);
    return number;
}

void tableau_remove(Tableau *tableau, uint32_t row) {
    tally(tableau, &tableau->rows.items[row], -1);
    sparse_free(&tableau->rows.items[row].vector);
    tableau->rows.items[row].effects = 0;
}

uint32_t tableau_next_column(Tableau *tableau) {
    VEC_EACH (index, tableau->changed) {
        Column *column = &tableau->columns[*index];
        column->changed = false;
        column->version++;
        int64_t rows = column->gaining + column->losing;
        // Among columns that add no rows, short ones go first, whatever they would remove.
        int64_t growth = MAX_OF(column->gaining * column->losing - rows, -1);
        if (rows > 0)
            HEAP_PUSH(tableau->heap, is_cheaper,
                      (Candidate){growth, column->entries, *index, column->version});
        else
            VEC_FREE(column->rows);
    }
    tableau->changed.count = 0;
    while (tableau->heap.count > 0) {
        Candidate best = HEAP_POP(tableau->heap, is_cheaper);
        if (best.version == tableau->columns[best.column].version)
            return best.column;
    }
    return NO_INDEX;
}

void tableau_sides(const Tableau *tableau, uint32_t column, Indices *gaining, Indices *losing) {
    gaining->count = losing->count = 0;
    VEC_EACH (row, tableau->columns[column].rows) {
        const Sparse *vector = &tableau->rows.items[*row].vector;
        if (vector->count == 0)
            continue;
        Indices *side = vector->items[sparse_find(vector, column)].value > 0 ? gaining : losing;
        VEC_PUSH(*side, *row);
    }
}

typedef struct {
    VEC(SparseEntry) effects;
    bool excluded;
} TableauNode;

static int compare_entries(const void *a, const void *b) {
    return COMPARE(((const SparseEntry *)a)->index, ((const SparseEntry *)b)->index);
}

// Sums the arcs that join the same two nodes, and takes the node's list.
static Sparse first_row(TableauNode *node, uint32_t own_index) {
    VEC_PUSH(node->effects, (SparseEntry){own_index, 1});
    VEC_SORT(node->effects, compare_entries);
    Sparse vector = {.items = node->effects.items};
    VEC_EACH (entry, node->effects) {
        if (vector.count > 0 && vector.items[vector.count - 1].index == entry->index)
            entry->value += vector.items[--vector.count].value;
        if (entry->value != 0)
            vector.items[vector.count++] = *entry;
    }
    return vector;
}

Tableau tableau_new(const Net *net, InvariantKind kind, int64_t steps) {
    bool of_places = kind == P_INVARIANTS;
    Tableau tableau = {.node_count = of_places ? net->place_count : net->transition_count,
                       .column_count = of_places ? net->transition_count : net->place_count,
                       .steps_left =
                           MIN_OF(steps, INT64_MAX / 2) + net->place_count + net->transition_count};
    tableau.columns = NEW(Column, tableau.column_count);
    TableauNode *nodes = NEW(TableauNode, tableau.node_count);
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++) {
            const Arc *arc = &transition->arcs[i];
            TableauNode *node = &nodes[of_places ? arc->place : t];
            if (place_is_open(&net->places[arc->place]))
                continue;
            node->excluded |= arc_weight_varies(arc);
            VEC_PUSH(node->effects, (SparseEntry){of_places ? t : arc->place, arc_effect(arc)});
            tableau.steps_left += STEPS_FOR_EACH_ARC;
        }
    }
    for (uint32_t n = 0; n < tableau.node_count; n++) {
        bool is_clock = net->rules.model && n == net->rules.model->clock;
        if (nodes[n].excluded || (of_places && (is_clock || place_is_open(&net->places[n]))))
            VEC_FREE(nodes[n].effects);
        else
            tableau_add(&tableau, first_row(&nodes[n], tableau.column_count + n));
    }
    free(nodes);
    return tableau;
}

void tableau_free(Tableau *tableau) {
    VEC_EACH (row, tableau->rows)
        sparse_free(&row->vector);
    for (uint32_t i = 0; i < tableau->column_count; i++)
        VEC_FREE(tableau->columns[i].rows);
    free(tableau->columns);
    VEC_FREE(tableau->rows);
    VEC_FREE(tableau->changed);
    VEC_FREE(tableau->heap);
}
