// The strongly connected components of a space, by Tarjan's method. It follows edges forwards only,
// so they need not be stored; liveness, fairness and the temporal operators all rest on it.
#pragma once
#include "analysis/space/space.h"

typedef struct {
    const uint32_t *items;
    size_t count;
    bool cyclic; // some edge stays in it
    bool bottom; // none leaves it
} Component;

// Any field may be left zero.
typedef struct {
    const Bits *within;      // else every state
    const uint32_t *without; // the edges on which this transition fires are left out
    bool first_of_label;     // so is an edge with the same label as the one before it
    // Each state that has an edge to one in this set, `within` or not, is added to it. The visitor
    // sees a component first, and may add its states.
    Bits *reaching;
    // Called for each component, after those that it leads to.
    void (*visit)(void *context, const Component *component);
    void *context;
} ComponentWalk;

// False if the search was cancelled.
bool components_walk(Space *space, const ComponentWalk *walk);

// The states that lie on a cycle `within`, or are dead there; the caller frees them. They and
// whatever leads to them are added to `reaching`, which may be NULL.
Bits *components_staying(Space *space, const Bits *within, Bits *reaching);
