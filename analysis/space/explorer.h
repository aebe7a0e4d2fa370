// The interface between a state space and an *explorer*, which stores the states and finds their
// successors. There are several explorers, each fast for one kind of net.
#pragma once
#include "engine/base/edges.h"
#include "engine/net/formula.h"
#include "engine/net/marking.h"
#include "engine/net/neighbours.h"

typedef struct Space Space;

// An edge's label is for space_fired, and under `orders` it is the transition. This label marks an
// edge that is no firing: a net waiting for the outside, or a dead state forgetting what fired.
#define SILENT NO_INDEX

typedef struct {
    uint32_t listed;  // edges in the list
    uint32_t counted; // edges of the graph: silent ones are not, and loops need not be listed
} Degree;

// The edges of the next states in line. If the search stopped half way through a state, its edges
// so far come last, and it has no degree.
typedef struct {
    const Degree *degrees;
    size_t state_count;
    Edges edges;
} Expansion;

// The time that an edge takes: that many cycles, and that many moments too short to measure.
typedef struct {
    Rat cycles;
    int64_t nudges;
} Lapse;

typedef struct Explorer Explorer;

// The first member of each kind of explorer. It starts with the start as its one state.
struct Explorer {
    Space *space;
    // Adds the successors of some states from `expanded` on; sets `count`, `fired` and any `stop`.
    Expansion (*expand)(Explorer *explorer);
    Edges (*edges)(Explorer *explorer, uint32_t state);
    const Marking *(*marking)(Explorer *explorer, uint32_t state);
    int64_t (*tokens)(Explorer *explorer, uint32_t state, uint32_t place); // or NULL
    bool (*is_enabled)(Explorer *explorer, uint32_t state, uint32_t transition);
    // NULL where nothing can be watched, every choice is 0, and every label is a transition.
    bool (*is_firing)(Explorer *explorer, uint32_t state, const Formula *atom);
    uint32_t (*choice)(Explorer *explorer, uint32_t state, size_t edge);
    IndexSlice (*fired)(const Explorer *explorer, const Edge *edge);
    void (*free)(Explorer *explorer);
    // As space_extremes; NULL where looking at each marking is as fast.
    __int128 (*extremes)(Explorer *explorer, int64_t *least, int64_t *most);
};

// Markings as bit fields. NULL unless counts alone decide the search.
Explorer *packed_explorer_new(Space *space);
// Markings as a number for each place's multiset. NULL unless the net is typed and untimed.
Explorer *typed_explorer_new(Space *space);
// Adds watched atoms to a fast search under `orders`. NULL if there is none.
Explorer *watching_explorer_new(Space *space);
// Any net, in either view.
Explorer *general_explorer_new(Space *space);

// Several nets together; see joint/explorer.h.
bool space_needs_joint(const Space *space);
Explorer *joint_explorer_new(Space *space);

// What the space asks of that explorer alone: any atom, and the time that an edge takes.
bool joint_explorer_holds(Explorer *explorer, uint32_t state, const Formula *atom);
Lapse joint_explorer_lapse(const Explorer *explorer, const Edge *edge);
