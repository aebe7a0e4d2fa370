// What a space needs from whatever stores its states and finds their successors.
#pragma once
#include "analysis/space/space.h"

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

typedef struct Explorer Explorer;

// The first member of each kind of explorer. It starts with the start as its one state.
struct Explorer {
    Space *space;
    // Adds the successors of some states from `expanded` on; sets `count`, `fired` and any `stop`.
    Expansion (*expand)(Explorer *explorer);
    Edges (*edges)(Explorer *explorer, uint32_t state);
    const Marking *(*marking)(Explorer *explorer, uint32_t state);
    int64_t (*tokens)(Explorer *explorer, uint32_t state, uint32_t place);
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
// Adds watched atoms to a fast search under `orders`. NULL if there is none.
Explorer *watching_explorer_new(Space *space);
// Any net, in either view.
Explorer *general_explorer_new(Space *space);

// The most that any one block of the space can need.
size_t space_memory_limit(const Space *space);
// False once edges are no longer stored, when only those to new states matter.
bool space_keeps_edges(const Space *space);
// The most states that it may hold.
size_t space_state_limit(const Space *space);
// Whether the explorer may hold that many bytes beside the space's own. Stops the search if not.
bool space_affords(Space *space, size_t bytes);

// What it held when that was last asked.
size_t space_bytes(const Space *space);

int64_t space_tokens(Space *space, uint32_t state, uint32_t place);

// Finds each place's fewest and most tokens in the states so far, and returns the largest total.
// If the search is cancelled meanwhile, it may have seen only some.
__int128 space_extremes(Space *space, int64_t *least, int64_t *most);

// Which of its transition's bindings, or of its state's outcomes, that edge of the state is.
uint32_t space_choice(Space *space, uint32_t state, size_t edge);
