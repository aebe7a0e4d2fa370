// The nodes and arcs of one PNML net, whatever its type: gathered from all its pages, with
// references followed and names chosen.
#pragma once
#include "models/loader.h"

typedef struct {
    const Xml *element;
    uint32_t place, transition;
    ArcKind kind;
} PnmlArc;

typedef VEC(const Xml *) XmlList;

typedef struct {
    ModelLoader *loader;
    const Xml *net;
    NetBuilder *builder;         // holds the nodes, without tokens or arcs
    XmlList places, transitions; // numbered as in the builder
    VEC(PnmlArc) arcs;
    XmlList declarations;
    KeySet ids;
    VEC(struct PnmlNode) nodes; // numbered as the ids are
} PnmlGraph;

// Errors go to the loader. The caller finishes the builder, and frees the rest with the second.
PnmlGraph pnml_graph_read(ModelLoader *loader, const Xml *net);
void pnml_graph_free(PnmlGraph *graph);

// The place with that id, or NO_INDEX.
uint32_t pnml_find_place(const PnmlGraph *graph, const char *id);

// What a label such as <name> says, in any of the ways that editors write it.
const char *pnml_label(const Xml *label);

// Refuses each child that is neither among `known` nor a mere annotation.
void pnml_refuse_other_labels(ModelLoader *loader, const Xml *element, const char *known);
