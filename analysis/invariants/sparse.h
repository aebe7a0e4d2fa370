// Sparse vectors of whole numbers of any size: machine words while those suffice, else GMP's.
#pragma once
#include "engine/base/memory.h"

#include <gmp.h>

typedef struct {
    uint32_t index;
    int64_t value; // never zero; only the sign where the vector has `large` values
} SparseEntry;

typedef struct {
    SparseEntry *items; // by index
    uint32_t count;
    mpz_t *large; // NULL while every value fits a word
} Sparse;

// The entry's position, or `count` if the vector is zero there.
uint32_t sparse_find(const Sparse *vector, uint32_t index);
void sparse_get(const Sparse *vector, uint32_t position, mpz_t value);

// The combination of two vectors, in lowest terms, that is zero at `index`, where neither is. It
// takes a positive multiple of `a`, and of `b` too if their signs there differ.
Sparse sparse_cancel(const Sparse *a, const Sparse *b, uint32_t index);

// What it costs to read or keep the vector, in steps of work.
int64_t sparse_cost(const Sparse *vector);
void sparse_free(Sparse *vector);
