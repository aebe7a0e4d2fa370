#include "views/draw/diagram.h"

// A link's bend is how far its middle lies to the left of the straight line.
enum { TWIN_SPACING = 22, DETOUR_STEP = 12, DETOURS_TRIED = 16, CLEARANCE = 6, SAMPLES = 12 };

static bool node_holds(const Node *node, Point point) {
    const double rim = 1.5;
    if (node->round)
        return point_distance(node->at, point) < node->half.x + rim;
    return fabs(point.x - node->at.x) < node->half.x + rim &&
           fabs(point.y - node->at.y) < node->half.y + rim;
}

static double time_of_leaving(const Point curve[4], const Node *node, double in, double out) {
    for (int i = 0; i < 16; i++) {
        double middle = (in + out) / 2;
        *(node_holds(node, curve_at(curve, middle)) ? &in : &out) = middle;
    }
    return out;
}

static void bend_curve(Point curve[4], const Node *from, const Node *to, double bend) {
    Point aside = point_scale(point_left(direction_between(from->at, to->at)), bend * 4 / 3);
    curve[0] = from->at;
    curve[1] = point_add(point_between(from->at, to->at, 1.0 / 3), aside);
    curve[2] = point_add(point_between(from->at, to->at, 2.0 / 3), aside);
    curve[3] = to->at;
    if (from == to) {
        double reach = from->half.y + 44;
        curve[1] = point_add(from->at, (Point){-36, reach});
        curve[2] = point_add(from->at, (Point){36, reach});
    }
}

static size_t count_nodes_hit(const Diagram *diagram, const Link *link, double bend) {
    const Node *from = &diagram->nodes.items[link->from], *to = &diagram->nodes.items[link->to];
    Point curve[4], samples[SAMPLES + 1];
    bend_curve(curve, from, to, bend);
    for (int i = 0; i <= SAMPLES; i++)
        samples[i] = curve_at(curve, (double)i / SAMPLES);
    Box reach = box_grown(box_spanning(from->at, to->at), fabs(bend) + CLEARANCE);
    size_t hits = 0;
    VEC_EACH (node, diagram->nodes) {
        if (node == from || node == to || !boxes_overlap(reach, node_box(node)))
            continue;
        Box box = box_grown(node_box(node), CLEARANCE);
        bool hit = false;
        for (int i = 0; i < SAMPLES && !hit; i++)
            hit = segment_meets_box(samples[i], samples[i + 1], box);
        hits += hit;
    }
    return hits;
}

// A twin stays on its own side, so that the two never swap or meet.
static double best_detour(const Diagram *diagram, const Link *link, double bend, bool is_twin) {
    double best = bend;
    size_t fewest = count_nodes_hit(diagram, link, bend);
    for (int i = 0; fewest > 0 && i < DETOURS_TRIED; i++) {
        int steps = 1 + i / 2;
        double offset = (i % 2 ? -steps : steps) * DETOUR_STEP;
        if (is_twin && offset * bend <= 0)
            continue;
        size_t hits = count_nodes_hit(diagram, link, bend + offset);
        if (hits < fewest) {
            fewest = hits;
            best = bend + offset;
        }
    }
    return best;
}

// Links between the same two nodes fan out.
static void spread_twins(const Diagram *diagram, double *bends, bool *is_twin) {
    KeySet pairs = {0};
    size_t count = diagram->links.count;
    uint32_t *pair_of = NEW(uint32_t, count), *sizes = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const Link *link = &diagram->links.items[i];
        uint32_t ends[2] = {MIN_OF(link->from, link->to), MAX_OF(link->from, link->to)};
        pair_of[i] = key_set_add(&pairs, ends, sizeof ends);
        bends[i] = sizes[pair_of[i]]++;
    }
    for (size_t i = 0; i < count; i++) {
        const Link *link = &diagram->links.items[i];
        is_twin[i] = sizes[pair_of[i]] > 1;
        bends[i] = ((sizes[pair_of[i]] - 1) / 2.0 - bends[i]) * TWIN_SPACING *
                   (link->from < link->to ? 1 : -1);
    }
    free(sizes);
    free(pair_of);
    key_set_free(&pairs);
}

// Where a cycle stands on a circle, its links follow that.
static void follow_circle(const Diagram *diagram, const DiagramComponent *component,
                          double *bends) {
    Point centre = component_centre(diagram, component);
    double radius = point_distance(centre, diagram->nodes.items[component->nodes.items[0]].at);
    VEC_EACH (node, component->nodes)
        if (fabs(point_distance(centre, diagram->nodes.items[*node].at) - radius) > 1)
            return;
    VEC_EACH (link, component->links)
        bends[*link] = radius * (1 - cos(M_PI / (double)component->nodes.count));
}

void diagram_route(Diagram *diagram, bool round_nodes) {
    double *bends = NEW(double, diagram->links.count);
    bool *is_twin = NEW(bool, diagram->links.count);
    spread_twins(diagram, bends, is_twin);
    VEC_EACH (component, diagram->components)
        if (component->is_cycle && component->nodes.count > 2)
            follow_circle(diagram, component, bends);
    for (size_t i = 0; i < diagram->links.count; i++) {
        Link *link = &diagram->links.items[i];
        if (link->points)
            continue;
        const Node *from = &diagram->nodes.items[link->from], *to = &diagram->nodes.items[link->to];
        Point *curve = link->points = ARENA_NEW(&diagram->arena, Point, link->point_count = 4);
        bend_curve(curve, from, to,
                   round_nodes ? best_detour(diagram, link, bends[i], is_twin[i]) : bends[i]);
        double overlap = from == to ? 0 : 0.4;
        curve_trim(curve, time_of_leaving(curve, from, 0, 0.5 + overlap),
                   time_of_leaving(curve, to, 1, 0.5 - overlap));
    }
    free(is_twin);
    free(bends);
}
