// Minimal invariants by the double description method. The rows are at all times the extreme rays
// of the cone of weightings that balance the columns done so far, so a row with no effect left is
// minimal even if the work stops there.
#include "analysis/invariants/tableau.h"

// Pairs that one column may combine once the whole list is known to be out of reach.
enum { NARROW_PAIRS_MAX = 128 };

typedef struct {
    Tableau tableau;
    Indices *watchers; // for each node, rows that contain it; each row is on one list
    uint64_t *marks;   // for each node
    uint64_t mark;
    Indices gaining, losing;
    VEC(Sparse) sums;
} Cone;

static const TableauRow *row_at(const Cone *cone, uint32_t row) {
    return &cone->tableau.rows.items[row];
}

static uint32_t node_of(const Cone *cone, const SparseEntry *weight) {
    return weight->index - cone->tableau.column_count;
}

static void watch(Cone *cone, uint32_t row) {
    Indices *shortest = NULL;
    WEIGHTS_EACH(weight, row_at(cone, row)) {
        Indices *list = &cone->watchers[node_of(cone, weight)];
        if (!shortest || list->count < shortest->count)
            shortest = list;
    }
    VEC_PUSH(*shortest, row);
}

static bool is_all_marked(Cone *cone, const TableauRow *row) {
    WEIGHTS_EACH(weight, row) {
        cone->tableau.steps_left--;
        if (cone->marks[node_of(cone, weight)] != cone->mark)
            return false;
    }
    return true;
}

static bool watches_a_third(Cone *cone, Indices *list, uint32_t a, uint32_t b) {
    for (size_t i = list->count; i-- > 0;) {
        uint32_t row = list->items[i];
        if (row_at(cone, row)->vector.count == 0)
            list->items[i] = list->items[--list->count];
        else if (row != a && row != b && is_all_marked(cone, row_at(cone, row)))
            return true;
    }
    return false;
}

// The sum of two rays is extreme just when no third lies within their nodes.
static bool are_adjacent(Cone *cone, uint32_t a, uint32_t b) {
    const TableauRow *pair[] = {row_at(cone, a), row_at(cone, b)};
    cone->mark++;
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        cone->tableau.steps_left -= pair[i]->vector.count - pair[i]->effects;
        WEIGHTS_EACH(weight, pair[i]) {
            cone->marks[node_of(cone, weight)] = cone->mark;
        }
    }
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        WEIGHTS_EACH(weight, pair[i]) {
            if (watches_a_third(cone, &cone->watchers[node_of(cone, weight)], a, b))
                return false;
        }
    }
    return true;
}

static bool combine_sides(Cone *cone, uint32_t column) {
    VEC_EACH (a, cone->gaining) {
        VEC_EACH (b, cone->losing) {
            if (cone->tableau.steps_left < 0)
                return false;
            if (!are_adjacent(cone, *a, *b))
                continue;
            VEC_PUSH(cone->sums,
                     sparse_cancel(&row_at(cone, *a)->vector, &row_at(cone, *b)->vector, column));
            cone->tableau.steps_left -= 2 * sparse_cost(&VEC_LAST(cone->sums));
        }
    }
    VEC_EACH (row, cone->gaining)
        tableau_remove(&cone->tableau, *row);
    VEC_EACH (row, cone->losing)
        tableau_remove(&cone->tableau, *row);
    VEC_EACH (sum, cone->sums)
        watch(cone, tableau_add(&cone->tableau, *sum));
    cone->sums.count = 0;
    return true;
}

// Gives up on the invariants that contain one node, so that a side has fewer rows. What remains is
// a face of the cone, whose extreme rays are still extreme in the whole.
static void narrow(Cone *cone, const Indices *side) {
    const TableauRow *kept = row_at(cone, side->items[0]);
    uint32_t dropped = 0;
    WEIGHTS_EACH(weight, row_at(cone, VEC_LAST(*side))) {
        if (sparse_find(&kept->vector, weight->index) == kept->vector.count)
            dropped = weight->index;
    }
    for (uint32_t row = 0; row < cone->tableau.rows.count; row++) {
        const Sparse *vector = &row_at(cone, row)->vector;
        if (sparse_find(vector, dropped) < vector->count)
            tableau_remove(&cone->tableau, row);
    }
    cone->tableau.steps_left -= (int64_t)cone->tableau.rows.count;
}

// Returns whether nothing was left out.
static bool eliminate(Cone *cone, bool may_narrow) {
    Tableau *tableau = &cone->tableau;
    bool complete = true;
    for (uint32_t column; (column = tableau_next_column(tableau)) != NO_INDEX;) {
        tableau_sides(tableau, column, &cone->gaining, &cone->losing);
        int64_t pairs = (int64_t)(cone->gaining.count * cone->losing.count);
        if (may_narrow && pairs > NARROW_PAIRS_MAX && tableau->steps_left > 0) {
            narrow(cone, cone->gaining.count > cone->losing.count ? &cone->gaining : &cone->losing);
            complete = false;
        } else if (pairs > tableau->steps_left || !combine_sides(cone, column)) {
            return false;
        }
    }
    return complete;
}

static Invariant to_invariant(const Cone *cone, const Sparse *vector, Arena *arena) {
    InvariantTerm *terms = ARENA_NEW(arena, InvariantTerm, vector->count);
    for (uint32_t i = 0; i < vector->count; i++) {
        terms[i] = (InvariantTerm){node_of(cone, &vector->items[i]), vector->items[i].value, NULL};
        if (vector->large && mpz_fits_slong_p(vector->large[i])) {
            terms[i].weight = mpz_get_si(vector->large[i]);
        } else if (vector->large) {
            char *digits = arena_take(arena, mpz_sizeinbase(vector->large[i], 10) + 2);
            terms[i].digits = mpz_get_str(digits, 10, vector->large[i]);
            terms[i].weight = INT64_MAX;
        }
    }
    return (Invariant){terms, vector->count};
}

static int compare_nodes(const void *left, const void *right) {
    const Sparse *a = left, *b = right;
    for (uint32_t i = 0; i < a->count && i < b->count; i++)
        if (a->items[i].index != b->items[i].index)
            return COMPARE(a->items[i].index, b->items[i].index);
    return COMPARE(a->count, b->count);
}

// Rows are in order of arrival, so a cut list keeps those of the simplest parts.
static Invariants collect(Cone *cone, size_t most, bool complete) {
    VEC(Sparse) found = {0};
    VEC_EACH (row, cone->tableau.rows)
        if (row->vector.count > 0 && row->effects == 0)
            VEC_PUSH(found, row->vector);
    Invariants list = {.count = MIN_OF(found.count, most),
                       .complete = complete && found.count <= most};
    found.count = list.count;
    VEC_SORT(found, compare_nodes);
    list.items = ARENA_NEW(&list.arena, Invariant, list.count);
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = to_invariant(cone, &found.items[i], &list.arena);
    VEC_FREE(found);
    return list;
}

static Invariants search(const Net *net, InvariantKind kind, InvariantLimits limits,
                         bool may_narrow) {
    Cone cone = {.tableau = tableau_new(net, kind, limits.steps)};
    cone.watchers = NEW(Indices, cone.tableau.node_count);
    cone.marks = NEW(uint64_t, cone.tableau.node_count);
    for (uint32_t row = 0; row < cone.tableau.rows.count; row++)
        watch(&cone, row);
    bool complete = eliminate(&cone, may_narrow);
    Invariants list = collect(&cone, limits.count, complete);
    for (uint32_t node = 0; node < cone.tableau.node_count; node++)
        VEC_FREE(cone.watchers[node]);
    VEC_EACH (sum, cone.sums)
        sparse_free(sum);
    VEC_FREE(cone.sums);
    VEC_FREE(cone.gaining);
    VEC_FREE(cone.losing);
    free(cone.watchers);
    free(cone.marks);
    tableau_free(&cone.tableau);
    return list;
}

Invariants invariants_minimal(const Net *net, InvariantKind kind, InvariantLimits limits) {
    Invariants whole = search(net, kind, limits, false);
    if (whole.complete || whole.count == limits.count)
        return whole;
    limits.steps /= 4;
    Invariants some = search(net, kind, limits, true);
    bool is_better = some.complete || some.count > whole.count;
    invariants_free(is_better ? &whole : &some);
    return is_better ? some : whole;
}

void invariants_free(Invariants *invariants) {
    arena_free(&invariants->arena);
    *invariants = (Invariants){0};
}
