// The successors of a marking under symmetry reduction, stubborn sets or both, whichever the
// question allows. The two can be combined because symmetric markings are equally far from the
// goal, and a stubborn set always holds a firing that gets closer to it.
#pragma once
#include "analysis/reduce/route.h"
#include "analysis/reduce/stubborn.h"
#include "analysis/symmetry/symmetry.h"

typedef struct {
    const Problem *problem;
    Symmetry symmetry;
    Stubborn *stubborn; // may be NULL
    unsigned used;      // reductions
    Indices enabled;
    Marking next;
} Quotient;

// The problem must outlive it.
Quotient quotient_new(const Problem *problem);
void quotient_free(Quotient *quotient);

// Each result lasts until the next call of the same function, or for markings, of either.
IndexSlice quotient_transitions(Quotient *quotient, const Marking *marking);
const Marking *quotient_start(Quotient *quotient);
const Marking *quotient_next(Quotient *quotient, const Marking *marking, uint32_t transition);

// Turns a route from class to class into one that the net itself can take. A loop is repeated until
// it comes back to the same marking, not just the same class.
void quotient_lift(Quotient *quotient, Route *route);
