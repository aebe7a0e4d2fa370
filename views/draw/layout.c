#include "views/draw/layout.h"

#include "views/draw/graphviz.h"

const char *const LAYOUT_NAMES[] = {"auto", "ring", "force", "layered", "orthogonal", NULL};

static Node *node_of(const Diagram *diagram, const Indices *nodes, size_t index) {
    return &diagram->nodes.items[nodes->items[index]];
}

static bool ring_is_crowded(const Diagram *diagram, const DiagramComponent *component, double gap) {
    size_t count = component->nodes.count;
    Box middle = box_grown(box_around((Point){0, 0}, component->title.half), 8);
    for (size_t i = 0; count > 1 && i < count; i++) {
        const Node *node = node_of(diagram, &component->nodes, i);
        const Node *next = node_of(diagram, &component->nodes, (i + 1) % count);
        Point heading = direction_between(node->at, next->at);
        Box stepped = box_around(point_along(node->at, heading, gap), node->half);
        if (point_distance(node->at, next->at) < gap || boxes_overlap(stepped, node_box(next)) ||
            boxes_overlap(node_box(node), node_box(next)) || boxes_overlap(node_box(node), middle))
            return true;
    }
    return false;
}

// Clockwise from the top; two nodes stand side by side.
static void lay_out_ring(Diagram *diagram, const DiagramComponent *component) {
    size_t count = component->nodes.count;
    double gap = component->title.count > 0 ? 12 : count <= 4 ? 56 : 30;
    double radius = 20, first = count == 2 ? -0.25 : 0;
    do {
        radius *= 1.03;
        for (size_t i = 0; i < count; i++)
            node_of(diagram, &component->nodes, i)->at =
                point_scale(point_at_turn(first + (double)i / (double)count), radius);
    } while (ring_is_crowded(diagram, component, gap));
}

static void lay_out_crown(Diagram *diagram, const DiagramComponent *component) {
    size_t count = component->nodes.count;
    double widest[2] = {0, 0};
    for (size_t i = 0; i < count; i++)
        widest[i % 2] = fmax(widest[i % 2], node_of(diagram, &component->nodes, i)->half.x);
    double depth = widest[0] + widest[1] + 20, per_step = (double)count / 2 / FULL_TURN;
    double radius =
        fmax(fmax((2 * widest[0] + 16) * per_step, (2 * widest[1] + 14) * per_step - depth),
             component->title.half.x + widest[0] + 26);
    for (size_t i = 0; i < count; i++)
        node_of(diagram, &component->nodes, i)->at =
            point_scale(point_at_turn((double)i / (double)count), radius + (i % 2 ? depth : 0));
}

// In rows that run to and fro, when one row would be too long to read.
static void lay_out_chain(Diagram *diagram, const DiagramComponent *component) {
    enum { ONE_ROW_MAX = 9, GAP = 44 };
    size_t count = component->nodes.count;
    size_t columns = count <= ONE_ROW_MAX ? count : (size_t)ceil(sqrt(2.5 * (double)count));
    Point half = {0, 0};
    double label = 0;
    VEC_EACH (index, component->nodes) {
        const Node *node = &diagram->nodes.items[*index];
        half = (Point){fmax(half.x, node->half.x),
                       fmax(half.y, node->half.y + 2 * node->outside.half.y)};
    }
    VEC_EACH (link, component->links)
        label = fmax(label, 2 * diagram->links.items[*link].label.half.x);
    Point pitch = {half.x + half.y / 2 + fmax(GAP, label + 16), half.y + 2 * GAP};
    for (size_t i = 0; i < count; i++)
        node_of(diagram, &component->nodes, i)->at = point_in_rows(i, columns, pitch);
}

static bool push_apart(Node *a, Node *b, double gap) {
    Point apart = point_sub(b->at, a->at);
    Point depth = {a->half.x + b->half.x + gap - fabs(apart.x),
                   a->half.y + b->half.y + gap - fabs(apart.y)};
    if (depth.x <= 0 || depth.y <= 0)
        return false;
    Point push = depth.x < depth.y ? (Point){copysign(depth.x / 2 + 1, apart.x), 0}
                                   : (Point){0, copysign(depth.y / 2 + 1, apart.y)};
    a->at = point_sub(a->at, push);
    b->at = point_add(b->at, push);
    return true;
}

void nodes_separate(Diagram *diagram, const Indices *nodes, double gap) {
    enum { PASSES_BETWEEN_SWELLINGS = 6 };
    bool moved = true;
    for (int pass = 1; moved; pass++) {
        moved = false;
        for (size_t i = 0; i < nodes->count; i++)
            for (size_t j = 0; j < i; j++)
                moved |= push_apart(node_of(diagram, nodes, j), node_of(diagram, nodes, i), gap);
        // Pushing alone cannot clear a crowd.
        for (size_t i = 0; moved && pass % PASSES_BETWEEN_SWELLINGS == 0 && i < nodes->count; i++)
            node_of(diagram, nodes, i)->at = point_scale(node_of(diagram, nodes, i)->at, 1.08);
    }
}

bool component_lay_out(Diagram *diagram, const DiagramComponent *component, Layout layout,
                       Failure *failure) {
    if (layout == LAYOUT_LAYERED || layout == LAYOUT_ORTHOGONAL)
        return component->links.count == 0 ||
               graphviz_layers(diagram, component, layout == LAYOUT_ORTHOGONAL, failure);
    if (layout == LAYOUT_AUTO && component_is_braided(diagram, component)) {
        component_lay_out_parts(diagram, component);
        nodes_separate(diagram, &component->nodes, 1);
        return true;
    }
    bool has_own_shape = component->is_cycle || component->is_chain;
    if (layout != LAYOUT_RING && component->nodes.count > 2 &&
        (layout == LAYOUT_FORCE || !has_own_shape))
        return component_settle_springs(diagram, component, failure);
    if (component->is_chain && layout != LAYOUT_RING)
        lay_out_chain(diagram, component);
    else if (component_is_crown(component))
        lay_out_crown(diagram, component);
    else
        lay_out_ring(diagram, component);
    nodes_separate(diagram, &component->nodes, 1);
    return true;
}

Box component_room(const Diagram *diagram, const DiagramComponent *component) {
    Box room = EMPTY_BOX;
    VEC_EACH (index, component->nodes) {
        const Node *node = &diagram->nodes.items[*index];
        Point label = {node->outside.half.x * (component->is_cycle ? 2 : 1),
                       node->outside.half.y * 2};
        room = box_union(room, box_around(node->at, point_add(node->half, label)));
    }
    VEC_EACH (index, component->links) {
        const Link *link = &diagram->links.items[*index];
        for (size_t i = 0; i < link->point_count; i++)
            room = box_union(room, box_around(link->points[i], (Point){0, 0}));
    }
    return room;
}

void component_shift(Diagram *diagram, const DiagramComponent *component, Point shift) {
    VEC_EACH (index, component->nodes)
        diagram->nodes.items[*index].at = point_add(diagram->nodes.items[*index].at, shift);
    VEC_EACH (index, component->links) {
        Link *link = &diagram->links.items[*index];
        for (size_t i = 0; i < link->point_count; i++)
            link->points[i] = point_add(link->points[i], shift);
    }
}

static void arrange_components(Diagram *diagram) {
    size_t count = diagram->components.count;
    Box *rooms = NEW(Box, count);
    Point *shifts = NEW(Point, count);
    for (size_t i = 0; i < count; i++)
        rooms[i] = component_room(diagram, &diagram->components.items[i]);
    boxes_pack(rooms, count, ISLAND_GAP, false, shifts);
    for (size_t i = 0; i < count; i++)
        component_shift(diagram, &diagram->components.items[i], shifts[i]);
    free(rooms);
    free(shifts);
    diagram_route(diagram, true);
    diagram_place_labels(diagram);
}

static bool has_strays(const Diagram *diagram, const DiagramComponent *component) {
    bool strays = false;
    VEC_EACH (node, component->nodes)
        strays |= diagram->nodes.items[*node].outside.strayed;
    VEC_EACH (link, component->links)
        strays |= diagram->links.items[*link].label.strayed;
    return strays;
}

// Swells the components in which a label found no room beside its owner. False if there are none.
static bool make_room(Diagram *diagram) {
    bool swelled = false;
    VEC_EACH (component, diagram->components) {
        if (!has_strays(diagram, component))
            continue;
        swelled = true;
        VEC_EACH (node, component->nodes)
            diagram->nodes.items[*node].at = point_scale(diagram->nodes.items[*node].at, 1.2);
        VEC_EACH (link, component->links) {
            diagram->links.items[*link].points = NULL;
            diagram->links.items[*link].point_count = 0;
        }
    }
    return swelled;
}

bool diagram_lay_out(Diagram *diagram, Layout layout, Failure *failure) {
    enum { SWELLINGS_MAX = 3, SWELLING_LINKS_MAX = 200 };
    VEC_EACH (component, diagram->components)
        if (!component_lay_out(diagram, component, layout, failure))
            return false;
    arrange_components(diagram);
    // Layers have Graphviz's routes, which would be lost; in a dense net no room is ever enough.
    bool may_swell =
        layout < LAYOUT_LAYERED && !diagram->is_dense && diagram->links.count <= SWELLING_LINKS_MAX;
    for (int i = 0; may_swell && i < SWELLINGS_MAX && make_room(diagram); i++)
        arrange_components(diagram);
    return true;
}
