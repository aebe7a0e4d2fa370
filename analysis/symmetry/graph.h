// A net and a formula as one graph with coloured vertices, whose automorphisms are the symmetries
// of both.
//
// The initial marking is no part of it. Markings that a symmetry relates have the same futures
// wherever the search starts, so a ring with one token is as symmetric as an empty one.
#pragma once
#include "analysis/reduce/problem.h"

// Places come first, with the lowest colour; then transitions; then the rest.
typedef struct {
    Indices colours; // of each vertex; equal numbers mean exactly equal things
    Indices ends;    // two for each edge
} Graph;

// Freed with graph_free.
Graph graph_of_problem(const Problem *problem);
void graph_free(Graph *graph);
