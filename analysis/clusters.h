// A partial-order reduction for the question whether a net can always come to an end (Valmari's
// strong stubborn sets). A *conflict cluster* is a set of transitions that are linked by needing
// the same places. Nothing outside a cluster can disable its members, so when a marking enables a
// whole cluster, the search follows only that cluster.
//
// If every marking of this smaller search can reach a certain dead marking, then so can every
// marking of the net, and the same transitions fire. A marking that cannot reach it in this search
// cannot reach it at all.
#pragma once
#include "analysis/space/space.h"

typedef struct Clusters Clusters;

// NULL unless the net is plain, and more tokens never hinder it.
Clusters *clusters_new(const Net *net);
void clusters_free(Clusters *clusters);

Chooser clusters_chooser(Clusters *clusters);
