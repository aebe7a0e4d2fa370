// Nodes joined by links: what a net and a state space both become before they are drawn. Make the
// nodes and links, then give them positions (layout.h), routes and room for their labels.
#pragma once
#include "engine/base/key_set.h"
#include "engine/base/text.h"
#include "views/draw/label.h"

// More tokens than this are written as a number.
enum { DOTS_MAX = 6 };

typedef struct {
    const char *name;  // in full
    const char *style; // its classes in figure.css
    bool round;
    uint32_t part; // the same for the nodes of one use of a part; else 0
    Point at, half;
    Label inside, outside;
    uint8_t dot_count, dot_hues[DOTS_MAX];
} Node;

typedef enum { HEAD_NONE, HEAD_ARROW, HEAD_DOT, HEAD_CIRCLE, HEAD_DOUBLE_ARROW } Head;

typedef struct {
    uint32_t from, to;
    const char *style;
    Head head;
    bool faint;       // a label may lie across it
    bool joins_parts; // it is drawn lighter than those within a part
    Label label;
    Point *points; // cubic curves end to end, 3n + 1 points; NULL until it has a route
    size_t point_count;
} Link;

// A connected part.
typedef struct {
    Indices nodes; // depth first, so for a cycle in its order
    Indices links;
    bool is_cycle;
    bool is_chain; // its nodes follow one another, in their order, and it has two ends
    Label title;   // what all the names round a cycle start with
} DiagramComponent;

// A long `ring` is drawn with its places inside its transitions, which halves its size.
static inline bool component_is_crown(const DiagramComponent *component) {
    return component->title.count > 0 && component->nodes.count >= 16;
}

// All zeros is an empty diagram.
typedef struct Diagram {
    VEC(Node) nodes;
    VEC(Link) links;
    VEC(DiagramComponent) components;
    bool is_dense; // its links are so many that they are drawn finer
    Arena arena;   // texts and routes
    // If it is set, this places the components that need springs, and Graphviz is not called.
    void (*settle)(struct Diagram *diagram, const DiagramComponent *component, void *context);
    void *settle_context;
} Diagram;

void diagram_free(Diagram *diagram);

static inline Box node_box(const Node *node) {
    return box_around(node->at, node->half);
}
// Makes it a box that holds its inside label.
void node_fit_label(Node *node);
// A fraction of the way along its route.
Point link_point(const Link *link, double fraction);

void diagram_find_components(Diagram *diagram);
// Whether it is made of parts, and has transitions that reach across many of them.
bool component_is_braided(const Diagram *diagram, const DiagramComponent *component);
// The mean of its nodes' positions.
Point component_centre(const Diagram *diagram, const DiagramComponent *component);

// Routes each link that has no route: straight, or with `round_nodes` curved to miss other nodes.
void diagram_route(Diagram *diagram, bool round_nodes);
// Puts each label near its owner, on no node or other label, and on as few links as it can.
void diagram_place_labels(Diagram *diagram);
Box diagram_bounds(const Diagram *diagram);

// Node i's element has `data-node="i"`, and a link's has `data-from` and `data-to`.
void diagram_write_svg(Text *out, const Diagram *diagram);
// As a cluster for Graphviz's own programs, with no positions. `number` keeps clusters apart.
void diagram_write_dot(Text *out, const Diagram *diagram, const char *title, size_t number);
