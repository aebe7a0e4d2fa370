// Which of a net's nodes a picture has room for. A net that is too large is folded, so that nodes
// whose names differ only in their numbers are one; if that is not enough, only part is shown.
#pragma once
#include "engine/net/net.h"

// Springs cost the square of the nodes: this many take about a second.
enum { NODES_DRAWN_DEFAULT = 500, LINKS_PER_NODE_MAX = 3 };

// The nodes of the net that one node of the picture stands for.
typedef struct {
    const char *name;
    bool is_place;
    uint32_t first, count; // a place's or transition's index, and how many there are
} Family;

typedef struct {
    VEC(Family) families;
    uint32_t *of_place, *of_transition; // a family, or NO_INDEX if it is left out
    bool folded, partial;
    Arena arena;
} Selection;

Selection selection_of(const Net *net, size_t nodes_max);
void selection_free(Selection *selection);
