// Permutations of places that a net and a formula cannot tell from doing nothing.
#pragma once
#include "analysis/reduce/problem.h"

typedef struct {
    uint32_t place, source; // it gets the source's tokens
} Shift;

// The places that it moves, in order.
typedef struct {
    const Shift *items;
    size_t count;
} Permutation;

// All zeros has only the identity.
typedef struct {
    double order;           // how many there are, at least
    KeySet permutations;    // each an array of Shift; they generate the group
    size_t markings, swaps; // that symmetry_represent has been given, and has made
    int64_t *scratch;
} Symmetry;

// Finds them all, unless that takes more than `work`, counted in vertices visited; then it keeps
// the subgroup that it has so far. Freed with symmetry_free.
Symmetry symmetry_find(const Problem *problem, int64_t work);
void symmetry_free(Symmetry *symmetry);

// `sources` has one for each place.
void symmetry_add(Symmetry *symmetry, const uint32_t *sources, uint32_t place_count);
// Adds further members of the group, so that symmetry_represent has more to choose from.
void symmetry_widen(Symmetry *symmetry, uint32_t place_count);

// Permutes a marking to one that stands for its class. That is always the same one if the group is
// small or exchanges whole independent copies; otherwise a class may have a few, which costs only
// time. `companion`, unless NULL, is permuted in the same way.
void symmetry_represent(Symmetry *symmetry, int64_t *counts, int64_t *companion);
