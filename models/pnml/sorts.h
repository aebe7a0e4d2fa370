// The declarations of a symmetric net: its sorts, constants, partitions and variables.
#pragma once
#include "models/pnml/pnml_graph.h"
#include "models/typed_net.h"

typedef struct {
    const Xml *element, *parent;
    const ColourSet *set; // once it has been worked out
    uint32_t position;    // among its parent's children of the same kind
    bool in_progress;
} Declaration;

typedef struct {
    ModelLoader *loader;
    KeySet ids;
    VEC(Declaration) declarations; // numbered as the ids are
    const ColourSet *unit, *boolean, *integer;
    unsigned depth;
} Sorts;

// Declarations may come in any order, so each is worked out when it is first needed.
Sorts sorts_read(const PnmlGraph *graph);
void sorts_free(Sorts *sorts);

// Each of these refuses what is wrong, and then returns NULL.

// What the element's attribute refers to, which must be one of `kinds`.
Declaration *sorts_find(Sorts *sorts, const Xml *element, const char *attribute, const char *kinds);
// The sort that a declaration names, or that its variable or constant has.
const ColourSet *declared_sort(Sorts *sorts, Declaration *declaration);
// The sort that is the element's first child.
const ColourSet *sort_within(Sorts *sorts, const Xml *element);

// Enumerations are the same only if they are one declaration; other sorts, by their structure.
bool sorts_agree(const ColourSet *a, const ColourSet *b);

// Whether the term is the black token, which TAPAAL writes as an operator named after its sort.
bool sorts_is_dot(Sorts *sorts, const Xml *term);
