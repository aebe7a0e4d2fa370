// Stubborn sets: of the transitions that a marking enables, those that a search has to follow.
#pragma once
#include "analysis/reduce/problem.h"

typedef struct Stubborn Stubborn;

// NULL if the problem has no goal and its formula counts steps. The problem must outlive it.
Stubborn *stubborn_new(const Problem *problem);
void stubborn_free(Stubborn *stubborn);

// Chooses among `enabled`, which is all that the marking enables. The result lasts until the next
// call. For a goal, which must not hold yet, one of them starts a shortest way to it if there is
// any. Otherwise it is all of them, or one that the formula cannot see and that nothing can
// interfere with, and never such a one all the way round a cycle. So a search needs no proviso.
IndexSlice stubborn_choose(Stubborn *stubborn, const int64_t *counts, IndexSlice enabled);

// The arcs and transitions that it has looked at so far.
uint64_t stubborn_work(const Stubborn *stubborn);
