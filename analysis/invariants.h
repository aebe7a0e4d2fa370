// What a net conserves, from its arcs alone and in exact arithmetic. A P-invariant weighs places so
// that no firing changes the weighted count of tokens; a T-invariant counts firings that together
// leave every count as it was. Neither sees colours, guards, capacities, read or inhibitor arcs.
//
// A reset arc, or a multiset of varying size, has no fixed effect, so its place is in no
// P-invariant and its transition in no T-invariant. An open place is in no P-invariant, and
// T-invariants need not balance it.
#pragma once
#include "engine/net/net.h"

typedef enum { P_INVARIANTS, T_INVARIANTS } InvariantKind;

typedef struct {
    uint32_t node;      // a place or a transition
    int64_t weight;     // positive; INT64_MAX where it does not fit
    const char *digits; // the weight in decimal where it does not fit, else NULL
} InvariantTerm;

typedef struct {
    const InvariantTerm *items; // by node
    size_t count;
} Invariant;

typedef struct {
    Invariant *items; // in order of their nodes
    size_t count;
    bool complete; // else the list was cut: all in it are minimal, but there may be more
    Arena arena;
} Invariants;

typedef struct {
    size_t count;  // of invariants to list
    int64_t steps; // of work, each a few nanoseconds
} InvariantLimits;

// More than anyone reads, and a fraction of a second.
#define DEFAULT_INVARIANT_LIMITS ((InvariantLimits){.count = 1000, .steps = 30000000})

// The invariants with no negative weight and a minimal set of nodes, in lowest terms. It takes the
// net's connected parts one at a time by itself, so give it the whole net.
Invariants invariants_minimal(const Net *net, InvariantKind kind, InvariantLimits limits);
void invariants_free(Invariants *invariants);

// Whether firing each transition that many times is a T-invariant. It needs no list and no budget.
bool is_t_invariant(const Net *net, const int64_t *firings);

// Spans all P-invariants, those with negative weights too, however many minimal ones there are.
typedef struct InvariantBasis InvariantBasis;

// NULL if it would take more than `steps`. The net must outlive the basis.
InvariantBasis *invariant_basis_new(const Net *net, int64_t steps);
void invariant_basis_free(InvariantBasis *basis);

// Whether two markings, given as a count for each place, agree on every P-invariant. If they do
// not, no firings lead from one to the other.
bool invariant_basis_agrees(const InvariantBasis *basis, const int64_t *counts,
                            const int64_t *other_counts);
