// A net and a formula as one labelled graph, whose automorphisms are the symmetries of both.
//
// The initial marking is no part of it. Markings that a symmetry relates have the same futures
// wherever the search starts, so a ring with one token is as symmetric as an empty one.
#pragma once
#include "analysis/reduce/problem.h"

// An edge seen from one end: its label in the high half, and the other end in the low.
typedef uint64_t HalfEdge;

// Places come first, then transitions, then the formula's nodes. Equal numbers among kinds, or
// among labels, mean exactly equal things.
typedef struct {
    uint32_t vertex_count, place_count;
    Indices kinds;
    size_t *first_edge; // for each vertex, and one more
    HalfEdge *edges;    // each vertex's are in order
} Graph;

Graph graph_of_problem(const Problem *problem);
void graph_free(Graph *graph);

// Checks it edge by edge. `image` is a permutation of the vertices.
bool graph_is_automorphism(const Graph *graph, const uint32_t *image);
