// A smaller search that still shows whether a net can always come to an end. A cluster is the
// transitions that are linked by needing the same places. Nothing outside one can disable its
// members, so where a marking enables a whole cluster, the rest can wait. If each marking so found
// can reach a certain dead one, then every marking can, and the same transitions fire; and one that
// cannot reach it in this search cannot at all (Valmari's strong stubborn sets).
#pragma once
#include "analysis/space/space.h"

typedef struct Clusters Clusters;

// NULL unless the net is plain, and more tokens never hinder it.
Clusters *clusters_new(const Net *net);
void clusters_free(Clusters *clusters);

Chooser clusters_chooser(Clusters *clusters);
