// Decides whether linear equations and bounds have a solution in rationals, exactly. Bounds can be
// added and taken back, and each solving starts from where the last one ended.
#pragma once
#include "analysis/effort.h"
#include "analysis/reduce/rewrite.h"

typedef struct Simplex Simplex;

// It gives up for good after that many steps of work, if a factor or its tables grow too large, or
// if the effort, which must outlive it, is cancelled.
Simplex *simplex_new(int64_t work, const Effort *effort);
void simplex_free(Simplex *simplex);

// A new unbounded variable. They are numbered from 0.
uint32_t simplex_add_variable(Simplex *simplex);
// Another, equal to a sum of distinct earlier ones, given in order and with no factor of zero.
uint32_t simplex_add_sum(Simplex *simplex, const FormulaTerm *terms, size_t count);

typedef struct {
    uint32_t variable;
    bool upper;
    int64_t value; // within 2^62 of zero
} Limit;

// A limit is added at a level no lower than any in force, or at 0 before the variable has another.
void simplex_impose(Simplex *simplex, Limit limit, uint32_t level);
// Takes back the limits of that level, which is not 0, and of those above it.
void simplex_retract(Simplex *simplex, uint32_t level);

typedef enum { SIMPLEX_CONSISTENT, SIMPLEX_CONTRADICTED, SIMPLEX_GAVE_UP } SimplexResult;

// On a contradiction, it sets `blamed` at the level of each limit that is needed for it.
SimplexResult simplex_solve(Simplex *simplex, bool *blamed);
// The same, but quick, since it looks only for a variable whose own two limits cross.
SimplexResult simplex_compare_limits(Simplex *simplex, bool *blamed);
// Whether the limit would cross the variable's other one.
bool simplex_excludes(Simplex *simplex, Limit limit);
// Whether the last solution keeps to the limit.
bool simplex_meets(Simplex *simplex, Limit limit);
// Counts work that the caller has done.
void simplex_spend(Simplex *simplex, size_t work);
