#include "views/draw/layout.h"

enum { DIRECTIONS = 24, FIRST_DISTANCE = 105, DISTANCE_STEP = 35, DISTANCES = 3, NODE_GAP = 28 };
// What a spot for a new node costs, beside the length of its links.
enum { PER_CROSSING = 120, PER_NODE_HIT = 300 };

typedef struct {
    Diagram *diagram;
    bool *placed;
    Indices neighbours; // the placed ones, of the node in hand
} Growth;

// A place and a transition may share a name.
static const char *key_of(Text *key, const Node *node) {
    key->count = 0;
    text_format(key, "%d%s", node->round, node->name);
    return text_string(key);
}

static void recall_positions(Growth *growth, const Diagram *before) {
    KeySet keys = {0};
    Text key = {0};
    VEC(Point) positions = {0};
    VEC_EACH (node, before->nodes) {
        const char *bytes = key_of(&key, node);
        if (key_set_add(&keys, bytes, key.count) == positions.count)
            VEC_PUSH(positions, node->at);
    }
    for (size_t i = 0; i < growth->diagram->nodes.count; i++) {
        Node *node = &growth->diagram->nodes.items[i];
        const char *bytes = key_of(&key, node);
        uint32_t known = key_set_find(&keys, bytes, key.count);
        growth->placed[i] = known != NO_INDEX;
        if (growth->placed[i])
            node->at = positions.items[known];
    }
    VEC_FREE(positions);
    VEC_FREE(key);
    key_set_free(&keys);
}

static bool is_free(const Growth *growth, Box room) {
    for (size_t i = 0; i < growth->diagram->nodes.count; i++)
        if (growth->placed[i] && boxes_overlap(room, node_box(&growth->diagram->nodes.items[i])))
            return false;
    return true;
}

static double cost_of_link(const Growth *growth, Point from, uint32_t neighbour) {
    const Node *nodes = growth->diagram->nodes.items;
    Point to = nodes[neighbour].at;
    double cost = point_distance(from, to);
    VEC_EACH (link, growth->diagram->links)
        if (growth->placed[link->from] && growth->placed[link->to] && link->from != neighbour &&
            link->to != neighbour &&
            segments_cross(from, to, nodes[link->from].at, nodes[link->to].at))
            cost += PER_CROSSING;
    for (size_t i = 0; i < growth->diagram->nodes.count; i++)
        if (growth->placed[i] && i != neighbour && segment_meets_box(from, to, node_box(&nodes[i])))
            cost += PER_NODE_HIT;
    return cost;
}

static double cost_of_spot(const Growth *growth, const Node *node, Point at) {
    const Node *nodes = growth->diagram->nodes.items;
    Box room = box_grown(box_around(at, node->half), NODE_GAP);
    if (!is_free(growth, room))
        return INFINITY;
    double cost = 0;
    VEC_EACH (neighbour, growth->neighbours)
        cost += cost_of_link(growth, at, *neighbour);
    VEC_EACH (link, growth->diagram->links)
        if (growth->placed[link->from] && growth->placed[link->to] &&
            segment_meets_box(nodes[link->from].at, nodes[link->to].at, room))
            cost += PER_NODE_HIT;
    return cost;
}

// False if none of its neighbours has a position yet.
static bool place_near_neighbours(Growth *growth, const DiagramComponent *component,
                                  uint32_t index) {
    growth->neighbours.count = 0;
    VEC_EACH (each, component->links) {
        const Link *link = &growth->diagram->links.items[*each];
        uint32_t other = link->from == index ? link->to : link->from;
        if ((link->from == index || link->to == index) && growth->placed[other])
            VEC_PUSH(growth->neighbours, other);
    }
    if (growth->neighbours.count == 0)
        return false;
    Node *node = &growth->diagram->nodes.items[index];
    Point centre =
        component_centre(growth->diagram, &(DiagramComponent){.nodes = growth->neighbours});
    double least = INFINITY;
    for (int ring = -DISTANCES; ring < DISTANCES || least == INFINITY; ring++) {
        for (int i = 0; i < DIRECTIONS; i++) {
            Point at = point_along(centre, point_at_turn(0.25 + (double)i / DIRECTIONS),
                                   FIRST_DISTANCE + ring * DISTANCE_STEP);
            double cost = cost_of_spot(growth, node, at);
            if (cost < least - 0.01) {
                least = cost;
                node->at = at;
            }
        }
    }
    return growth->placed[index] = true;
}

static void grow_component(Growth *growth, const DiagramComponent *component) {
    for (bool grew = true; grew;) {
        grew = false;
        VEC_EACH (node, component->nodes)
            grew |= !growth->placed[*node] && place_near_neighbours(growth, component, *node);
    }
}

static bool same_ring(const DiagramComponent *a, const DiagramComponent *b) {
    return a->title.count > 0 && b->title.count > 0 &&
           strcmp(a->title.lines[0].text, b->title.lines[0].text) == 0;
}

// A ring with another number of steps, or a component that is mostly new, has no shape worth
// keeping.
static bool starts_afresh(const Growth *growth, const DiagramComponent *component,
                          const Diagram *before) {
    VEC_EACH (former, before->components)
        if (same_ring(component, former) && component->nodes.count != former->nodes.count)
            return true;
    size_t known = 0;
    VEC_EACH (node, component->nodes)
        known += growth->placed[*node];
    return known * 4 < component->nodes.count;
}

// Where it stood if there is room; else beside or below all the rest.
static Point shift_to_free_room(const Growth *growth, const DiagramComponent *component,
                                const Diagram *before) {
    Box room = component_room(growth->diagram, component), rest = EMPTY_BOX;
    VEC_EACH (former, before->components) {
        Point centre = component_centre(before, former);
        if (same_ring(component, former) &&
            is_free(growth, box_around(centre, point_scale(box_size(room), 0.5))))
            return point_sub(centre, component_centre(growth->diagram, component));
    }
    VEC_EACH (other, growth->diagram->components)
        if (growth->placed[other->nodes.items[0]])
            rest = box_union(rest, component_room(growth->diagram, other));
    if (rest.left > rest.right)
        return (Point){0, 0};
    if (box_size(rest).x < 2.5 * box_size(rest).y)
        return (Point){rest.right + ISLAND_GAP - room.left, rest.top - room.top};
    return (Point){rest.left - room.left, rest.bottom + ISLAND_GAP - room.top};
}

static void mark_component(Growth *growth, const DiagramComponent *component, bool placed) {
    VEC_EACH (node, component->nodes)
        growth->placed[*node] = placed;
}

static bool place_new_nodes(Growth *growth, const Diagram *before, Failure *failure) {
    Diagram *diagram = growth->diagram;
    VEC_EACH (component, diagram->components)
        grow_component(growth, component);
    VEC_EACH (component, diagram->components) {
        if (growth->placed[component->nodes.items[0]])
            continue;
        if (!component_lay_out(diagram, component, LAYOUT_AUTO, failure))
            return false;
        component_shift(diagram, component, shift_to_free_room(growth, component, before));
        mark_component(growth, component, true);
    }
    // A node that stayed may have grown into its neighbour.
    Indices all = {0};
    for (uint32_t i = 0; i < diagram->nodes.count; i++)
        VEC_PUSH(all, i);
    nodes_separate(diagram, &all, 0.5);
    VEC_FREE(all);
    diagram_route(diagram, true);
    diagram_place_labels(diagram);
    return true;
}

bool diagram_lay_out_again(Diagram *diagram, const Diagram *before, Failure *failure) {
    Growth growth = {diagram, NEW(bool, diagram->nodes.count), {0}};
    recall_positions(&growth, before);
    size_t fresh = 0;
    VEC_EACH (component, diagram->components) {
        if (starts_afresh(&growth, component, before)) {
            mark_component(&growth, component, false);
            fresh++;
        }
    }
    bool done = fresh == diagram->components.count ? diagram_lay_out(diagram, LAYOUT_AUTO, failure)
                                                   : place_new_nodes(&growth, before, failure);
    free(growth.placed);
    VEC_FREE(growth.neighbours);
    return done;
}
