// Each row is an equation in whole numbers that gives one variable, its subject, in terms of those
// that are no row's subject. Those have whole values within their limits. While a subject is
// outside its own, it changes places with a variable that can bring it back; if none can, the row
// is a proof.
#include "analysis/reduce/simplex.h"

// Two products of these still add up in 64 bits.
enum { FACTOR_MAX = 1 << 30 };
// Rows that have filled this much are dense, and then no solution is near.
enum { BYTES_MAX = 1 << 28, BYTES_A_TERM = 32 };

typedef struct {
    int64_t value;
    uint32_t level;
    bool exists;
} Bound;

typedef struct {
    Bound bounds[2]; // lower and upper
    int64_t value;
    uint32_t row; // of which it is the subject, or NO_INDEX
    Indices rows; // that it is in, and perhaps some that it was in
    bool suspect; // it may be out of bounds
} Unknown;

typedef struct {
    LinearTerms terms; // by variable; they add up to zero, and the subject's factor is -scale
    uint32_t subject;
    int64_t scale;
    __int128 sum; // of the other terms, unless it is stale
    bool stale;
} SimplexRow;

typedef struct {
    uint32_t variable, level;
    bool upper;
    Bound before;
} Undo;

struct Simplex {
    VEC(Unknown) variables;
    VEC(SimplexRow) rows;
    VEC(Undo) trail;
    Indices suspects;
    LinearTerms scratch;
    int64_t work_left;
    int64_t terms_left; // to add to rows
    const Effort *effort;
};

Simplex *simplex_new(int64_t work, const Effort *effort) {
    Simplex *simplex = NEW(Simplex, 1);
    simplex->work_left = work;
    simplex->effort = effort;
    simplex->terms_left =
        (int64_t)MIN_OF(effort->bytes > 0 ? effort->bytes : SIZE_MAX, BYTES_MAX) / BYTES_A_TERM;
    return simplex;
}

void simplex_free(Simplex *simplex) {
    VEC_EACH (variable, simplex->variables)
        VEC_FREE(variable->rows);
    VEC_EACH (row, simplex->rows)
        VEC_FREE(row->terms);
    VEC_FREE(simplex->variables);
    VEC_FREE(simplex->rows);
    VEC_FREE(simplex->trail);
    VEC_FREE(simplex->suspects);
    VEC_FREE(simplex->scratch);
    free(simplex);
}

void simplex_spend(Simplex *simplex, size_t work) {
    simplex->work_left -= (int64_t)work;
}

static void suspect(Simplex *simplex, uint32_t variable) {
    if (!simplex->variables.items[variable].suspect)
        VEC_PUSH(simplex->suspects, variable);
    simplex->variables.items[variable].suspect = true;
}

static void disturb(Simplex *simplex, SimplexRow *row) {
    row->stale = true;
    suspect(simplex, row->subject);
}

static void note_in_row(Simplex *simplex, uint32_t variable, uint32_t row) {
    VEC_PUSH(simplex->variables.items[variable].rows, row);
    if (--simplex->terms_left < 0)
        simplex->work_left = 0;
}

static int64_t factor_in(const SimplexRow *row, uint32_t variable) {
    const FormulaTerm *term = formula_find_term(row->terms.items, row->terms.count, variable);
    return term ? term->factor : 0;
}

// Takes the scratch terms for the row's, in lowest terms.
static void rewrite_row(Simplex *simplex, SimplexRow *row) {
    int64_t divisor = 0;
    for (size_t i = 0; i < simplex->scratch.count && divisor != 1; i++)
        divisor = rat_gcd(divisor, llabs(simplex->scratch.items[i].factor));
    VEC_EACH (term, simplex->scratch) {
        if (divisor > 1)
            term->factor /= divisor;
        if (llabs(term->factor) > FACTOR_MAX)
            simplex->work_left = 0;
    }
    simplex_spend(simplex, simplex->scratch.count + 8);
    VEC_ASSIGN(row->terms, simplex->scratch);
    row->scale = -factor_in(row, row->subject);
    disturb(simplex, row);
}

// Replaces the source's subject in the target.
static void substitute(Simplex *simplex, const SimplexRow *source, uint32_t target) {
    SimplexRow *row = &simplex->rows.items[target];
    int64_t times = factor_in(row, source->subject);
    if (times == 0 || row == source || simplex->work_left <= 0)
        return;
    const LinearTerms *own = &row->terms, *added = &source->terms;
    simplex->scratch.count = 0;
    for (size_t i = 0, j = 0; i < own->count || j < added->count;) {
        uint32_t in_own = i < own->count ? own->items[i].index : NO_INDEX;
        uint32_t in_added = j < added->count ? added->items[j].index : NO_INDEX;
        FormulaTerm term = {MIN_OF(in_own, in_added), 0};
        if (in_own == term.index)
            term.factor = own->items[i++].factor * source->scale;
        else
            note_in_row(simplex, term.index, target);
        if (in_added == term.index)
            term.factor += added->items[j++].factor * times;
        if (term.factor != 0)
            VEC_PUSH(simplex->scratch, term);
    }
    rewrite_row(simplex, row);
}

uint32_t simplex_add_variable(Simplex *simplex) {
    VEC_PUSH(simplex->variables, (Unknown){.row = NO_INDEX});
    return (uint32_t)simplex->variables.count - 1;
}

uint32_t simplex_add_sum(Simplex *simplex, const FormulaTerm *terms, size_t count) {
    uint32_t sum = simplex_add_variable(simplex), index = (uint32_t)simplex->rows.count;
    simplex->variables.items[sum].row = index;
    VEC_PUSH(simplex->rows, (SimplexRow){.subject = sum});
    simplex->scratch.count = 0;
    VEC_APPEND(simplex->scratch, terms, count);
    VEC_PUSH(simplex->scratch, (FormulaTerm){sum, -1});
    VEC_EACH (term, simplex->scratch)
        note_in_row(simplex, term->index, index);
    rewrite_row(simplex, &VEC_LAST(simplex->rows));
    for (size_t i = 0; i < count; i++) {
        uint32_t row = simplex->variables.items[terms[i].index].row;
        if (row != NO_INDEX)
            substitute(simplex, &simplex->rows.items[row], index);
    }
    return sum;
}

void simplex_impose(Simplex *simplex, Limit limit, uint32_t level) {
    Bound *bound = &simplex->variables.items[limit.variable].bounds[limit.upper];
    if (bound->exists && (limit.upper ? bound->value <= limit.value : bound->value >= limit.value))
        return;
    if (level > 0)
        VEC_PUSH(simplex->trail, (Undo){limit.variable, level, limit.upper, *bound});
    *bound = (Bound){limit.value, level, true};
    suspect(simplex, limit.variable);
}

void simplex_retract(Simplex *simplex, uint32_t level) {
    while (simplex->trail.count > 0 && VEC_LAST(simplex->trail).level >= level) {
        Undo undo = simplex->trail.items[--simplex->trail.count];
        simplex->variables.items[undo.variable].bounds[undo.upper] = undo.before;
    }
}

bool simplex_meets(Simplex *simplex, Limit limit) {
    const Unknown *variable = &simplex->variables.items[limit.variable];
    simplex_spend(simplex, 1);
    if (variable->row == NO_INDEX)
        return limit.upper ? variable->value <= limit.value : variable->value >= limit.value;
    SimplexRow *row = &simplex->rows.items[variable->row];
    if (row->stale && simplex->work_left > 0) {
        row->sum = 0;
        VEC_EACH (term, row->terms)
            if (term->index != row->subject)
                row->sum += (__int128)term->factor * simplex->variables.items[term->index].value;
        simplex_spend(simplex, row->terms.count / 2);
        row->stale = false;
    }
    __int128 scaled = (__int128)limit.value * row->scale;
    return limit.upper ? row->sum <= scaled : row->sum >= scaled;
}

static bool find_breach(Simplex *simplex, uint32_t variable, Limit *breach) {
    for (int upper = 0; upper < 2; upper++) {
        const Bound *bound = &simplex->variables.items[variable].bounds[upper];
        *breach = (Limit){variable, upper, bound->value};
        if (bound->exists && !simplex_meets(simplex, *breach))
            return true;
    }
    return false;
}

// The one to mend next: that of a variable which is no subject, or else of the earliest.
static bool next_breach(Simplex *simplex, Limit *next) {
    size_t kept = 0;
    uint64_t best = UINT64_MAX;
    VEC_EACH (index, simplex->suspects) {
        Unknown *variable = &simplex->variables.items[*index];
        Limit breach;
        variable->suspect = find_breach(simplex, *index, &breach);
        if (!variable->suspect)
            continue;
        uint64_t rank = (uint64_t)(variable->row != NO_INDEX) << 32 | *index;
        if (rank < best) {
            best = rank;
            *next = breach;
        }
        simplex->suspects.items[kept++] = *index;
    }
    simplex->suspects.count = kept;
    return kept > 0;
}

// The bound that the term's variable moves towards, to mend the breach.
static const Bound *bound_ahead(const Simplex *simplex, FormulaTerm term, Limit breach) {
    return &simplex->variables.items[term.index].bounds[(term.factor > 0) != breach.upper];
}

// One that is in few rows keeps them short. Taking the earliest is slower, but cannot go in
// circles.
static uint32_t find_mender(Simplex *simplex, const SimplexRow *row, Limit breach, bool earliest) {
    uint32_t best = NO_INDEX;
    size_t fewest = SIZE_MAX;
    VEC_EACH (term, row->terms) {
        const Unknown *variable = &simplex->variables.items[term->index];
        const Bound *bound = bound_ahead(simplex, *term, breach);
        size_t rows = earliest ? 0 : variable->rows.count;
        if (term->index != row->subject && rows < fewest &&
            (!bound->exists || bound->value != variable->value)) {
            best = term->index;
            fewest = rows;
        }
    }
    simplex_spend(simplex, row->terms.count / 2);
    return best;
}

static void make_subject(Simplex *simplex, uint32_t index, uint32_t subject) {
    SimplexRow *row = &simplex->rows.items[index];
    Unknown *variable = &simplex->variables.items[subject];
    simplex->variables.items[row->subject].row = NO_INDEX;
    variable->row = index;
    row->subject = subject;
    int64_t factor = factor_in(row, subject);
    for (size_t i = 0; factor > 0 && i < row->terms.count; i++)
        row->terms.items[i].factor *= -1;
    row->scale = llabs(factor);
    disturb(simplex, row);
    // This adds to the lists of the row's other variables only.
    VEC_EACH (other, variable->rows)
        substitute(simplex, row, *other);
    simplex_spend(simplex, variable->rows.count);
    variable->rows.count = 0;
    VEC_PUSH(variable->rows, index);
}

// False if it cannot be mended.
static bool mend(Simplex *simplex, Limit breach, bool earliest, bool *blamed) {
    Unknown *variable = &simplex->variables.items[breach.variable];
    variable->value = breach.value;
    if (variable->row == NO_INDEX) {
        VEC_EACH (row, variable->rows)
            disturb(simplex, &simplex->rows.items[*row]);
        simplex_spend(simplex, variable->rows.count);
        return true;
    }
    const SimplexRow *row = &simplex->rows.items[variable->row];
    uint32_t mender = find_mender(simplex, row, breach, earliest);
    if (mender != NO_INDEX) {
        make_subject(simplex, variable->row, mender);
        return true;
    }
    // The subject's factor is negative, so the bound ahead of it is the one that it breaches.
    VEC_EACH (term, row->terms)
        blamed[bound_ahead(simplex, *term, breach)->level] = true;
    return false;
}

bool simplex_excludes(Simplex *simplex, Limit limit) {
    const Bound *other = &simplex->variables.items[limit.variable].bounds[!limit.upper];
    simplex_spend(simplex, 1);
    return other->exists && (limit.upper ? other->value > limit.value : other->value < limit.value);
}

SimplexResult simplex_compare_limits(Simplex *simplex, bool *blamed) {
    VEC_EACH (index, simplex->suspects) {
        const Bound *bounds = simplex->variables.items[*index].bounds;
        if (bounds[1].exists && simplex_excludes(simplex, (Limit){*index, true, bounds[1].value})) {
            blamed[bounds[0].level] = blamed[bounds[1].level] = true;
            return SIMPLEX_CONTRADICTED;
        }
    }
    return simplex->work_left > 0 ? SIMPLEX_CONSISTENT : SIMPLEX_GAVE_UP;
}

SimplexResult simplex_solve(Simplex *simplex, bool *blamed) {
    if (simplex_compare_limits(simplex, blamed) == SIMPLEX_CONTRADICTED)
        return SIMPLEX_CONTRADICTED;
    Limit breach = {0};
    for (size_t steps = 0;; steps++) {
        bool breached = next_breach(simplex, &breach);
        if (simplex->work_left <= 0 || effort_cancelled(simplex->effort))
            return SIMPLEX_GAVE_UP;
        if (!breached)
            return SIMPLEX_CONSISTENT;
        if (!mend(simplex, breach, steps > 2 * simplex->variables.count, blamed))
            return SIMPLEX_CONTRADICTED;
    }
}
