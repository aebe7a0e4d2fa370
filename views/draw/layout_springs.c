#include "views/draw/graphviz.h"
#include "views/draw/layout.h"

// A try costs about the square of the nodes, so a large component gets fewer.
enum { TRIES_MAX = 24, TRIES_TIMES_NODES_SQUARED = 130000, NODE_GAP = 26 };

// Turns the component so that it is wider than tall, with its first node on the left.
static void lay_on_its_side(Diagram *diagram, const DiagramComponent *component) {
    Point centre = component_centre(diagram, component);
    double xx = 0, xy = 0, yy = 0;
    VEC_EACH (index, component->nodes) {
        Point at = point_sub(diagram->nodes.items[*index].at, centre);
        xx += at.x * at.x;
        xy += at.x * at.y;
        yy += at.y * at.y;
    }
    double angle = atan2(2 * xy, xx - yy) / 2;
    Point axis = {cos(angle), sin(angle)};
    Point first = point_sub(diagram->nodes.items[component->nodes.items[0]].at, centre);
    if (hypot(xx - yy, 2 * xy) < 0.05 * (xx + yy)) // it is round: the first node goes on top
        axis = point_left(direction_between(first, (Point){0, 0}));
    else if (first.x * axis.x + first.y * axis.y > 0)
        axis = point_scale(axis, -1);
    VEC_EACH (index, component->nodes) {
        Point at = point_sub(diagram->nodes.items[*index].at, centre);
        diagram->nodes.items[*index].at =
            (Point){at.x * axis.x + at.y * axis.y, at.y * axis.x - at.x * axis.y};
    }
}

// Crossings and links through nodes; between equals, the one whose nodes crowd each other less.
static double tangle_of(const Diagram *diagram, const DiagramComponent *component) {
    const Node *nodes = diagram->nodes.items;
    double tangle = 0, crowding = 0;
    VEC_EACH (index, component->links) {
        const Link *link = &diagram->links.items[*index];
        Point from = nodes[link->from].at, to = nodes[link->to].at;
        for (const uint32_t *earlier = component->links.items; earlier < index; earlier++) {
            const Link *other = &diagram->links.items[*earlier];
            tangle += other->from != link->from && other->from != link->to &&
                      other->to != link->from && other->to != link->to &&
                      segments_cross(from, to, nodes[other->from].at, nodes[other->to].at);
        }
        VEC_EACH (node, component->nodes)
            tangle += *node != link->from && *node != link->to &&
                      segment_meets_box(from, to, node_box(&nodes[*node]));
    }
    VEC_EACH (node, component->nodes)
        for (const uint32_t *earlier = component->nodes.items; earlier < node; earlier++)
            crowding += 1 / point_distance(nodes[*node].at, nodes[*earlier].at);
    return tangle + crowding / (double)component->nodes.count;
}

bool component_settle_springs(Diagram *diagram, const DiagramComponent *component,
                              Failure *failure) {
    if (diagram->settle) {
        diagram->settle(diagram, component, diagram->settle_context);
        return true;
    }
    size_t count = component->nodes.count;
    // All the components share the allowance.
    size_t tries = TRIES_TIMES_NODES_SQUARED / (MAX_OF(count, 16) * diagram->nodes.count);
    tries = MAX_OF(1, MIN_OF(tries, TRIES_MAX));
    Point *best = NEW(Point, count);
    double least = INFINITY;
    for (unsigned seed = 1; seed <= tries && graphviz_springs(diagram, component, seed, failure);
         seed++) {
        lay_on_its_side(diagram, component);
        nodes_separate(diagram, &component->nodes, NODE_GAP);
        double tangle = tangle_of(diagram, component);
        for (size_t i = 0; tangle < least && i < count; i++)
            best[i] = diagram->nodes.items[component->nodes.items[i]].at;
        least = fmin(least, tangle);
    }
    for (size_t i = 0; i < count; i++)
        diagram->nodes.items[component->nodes.items[i]].at = best[i];
    free(best);
    return !failure->failed;
}
