#include "views/draw/diagram.h"

// A label tries spots all round its owner, in ever wider rings until one is free.
enum { DIRECTIONS = 16, RING_SPACING = 9, NEAR_RINGS = 3, GAP = 3, SEGMENTS_PER_CURVE = 6 };
// What a spot costs.
enum { PER_LINK_CROSSED = 30, PER_RING = 14, PER_STRANGER = 6, FOR_FACING_AWAY = 4 };

typedef struct {
    Point from, to;
} Segment;

typedef VEC(Box) Boxes;
typedef VEC(Segment) Segments;

typedef struct {
    Boxes taken, taken_near;
    Segments lines, lines_near;
} Sheet;

// What a label names: a node, or a point on a link.
typedef struct {
    Point at, half;
    bool round;
    Point preferred; // direction
    double cost;
} Anchor;

static Point spot_for(const Label *label, const Anchor *anchor, Point direction, double gap) {
    // The centres of all the spots that touch the anchor make a box with rounded corners.
    Point core = anchor->round ? label->half : point_add(label->half, anchor->half);
    double radius = gap + (anchor->round ? anchor->half.x : 0);
    double near = 0, far = core.x + core.y + radius;
    for (int i = 0; i < 12; i++) {
        double middle = (near + far) / 2;
        Point beyond = {fmax(fabs(direction.x) * middle - core.x, 0),
                        fmax(fabs(direction.y) * middle - core.y, 0)};
        *(beyond.x * beyond.x + beyond.y * beyond.y < radius * radius ? &near : &far) = middle;
    }
    return point_along(anchor->at, direction, far);
}

static bool is_anchor(Box box, const Anchor *anchor) {
    return anchor->half.x > 0 && point_distance(box_centre(box), anchor->at) < 0.01;
}

static void gather_near(Sheet *sheet, const Label *label, const Anchor *anchor, double gap) {
    Box reach = box_grown(box_around(anchor->at, point_along(anchor->half, label->half, 2)),
                          gap + RING_SPACING);
    sheet->taken_near.count = sheet->lines_near.count = 0;
    VEC_EACH (box, sheet->taken)
        if (boxes_overlap(*box, reach) && !is_anchor(*box, anchor))
            VEC_PUSH(sheet->taken_near, *box);
    VEC_EACH (line, sheet->lines)
        if (boxes_overlap(box_spanning(line->from, line->to), reach))
            VEC_PUSH(sheet->lines_near, *line);
}

static double cost_of(const Sheet *sheet, Box spot) {
    double cost = 0;
    VEC_EACH (box, sheet->taken_near) {
        if (boxes_overlap(box_grown(spot, 1), *box))
            return INFINITY;
        cost += boxes_overlap(box_grown(spot, RING_SPACING), *box) ? PER_STRANGER : 0;
    }
    VEC_EACH (line, sheet->lines_near)
        cost += segment_meets_box(line->from, line->to, spot) ? PER_LINK_CROSSED : 0;
    return cost;
}

static void try_ring(Sheet *sheet, Label *label, const Anchor *anchor, int ring, double *least) {
    double gap = GAP + RING_SPACING * ring * (ring < NEAR_RINGS ? 1 : ring / 2.0);
    double base = anchor->cost + PER_RING * ring;
    if (base >= *least)
        return;
    gather_near(sheet, label, anchor, gap);
    Point left = point_left(anchor->preferred);
    for (int i = 0; i < DIRECTIONS; i++) {
        Point turn = point_at_turn((double)i / DIRECTIONS);
        Point direction = point_along(point_scale(anchor->preferred, -turn.y), left, turn.x);
        Point at = spot_for(label, anchor, direction, gap);
        double cost =
            base + FOR_FACING_AWAY * (1 + turn.y) + cost_of(sheet, box_around(at, label->half));
        if (cost < *least) {
            *least = cost;
            label->at = at;
            label->strayed = ring >= NEAR_RINGS - 1;
        }
    }
}

static void place(Sheet *sheet, Label *label, const Anchor *anchors, size_t anchor_count) {
    double least = INFINITY;
    for (int ring = 0; ring < NEAR_RINGS || least == INFINITY; ring++)
        for (size_t i = 0; i < (ring < NEAR_RINGS - 1 ? anchor_count : 1); i++)
            try_ring(sheet, label, &anchors[i], ring, &least);
    VEC_PUSH(sheet->taken, label_box(label));
}

static void place_beside_node(Sheet *sheet, Node *node, Point preferred) {
    if (node->outside.count > 0)
        place(sheet, &node->outside, &(Anchor){node->at, node->half, node->round, preferred, 0}, 1);
}

static void place_beside_link(Sheet *sheet, Link *link) {
    static const double FRACTIONS[] = {0.5, 0.35, 0.65};
    Anchor anchors[COUNT_OF(FRACTIONS)];
    for (size_t i = 0; i < COUNT_OF(FRACTIONS); i++) {
        Point at = link_point(link, FRACTIONS[i]);
        Point heading = direction_between(at, link_point(link, FRACTIONS[i] + 0.01));
        anchors[i] = (Anchor){at, {0, 0}, true, point_left(heading), 3.0 * (double)i};
    }
    place(sheet, &link->label, anchors, COUNT_OF(anchors));
}

static void add_lines(Sheet *sheet, const Link *link) {
    size_t count = SEGMENTS_PER_CURVE * (link->point_count / 3);
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(sheet->lines, (Segment){link_point(link, (double)i / (double)count),
                                         link_point(link, (double)(i + 1) / (double)count)});
}

static void place_title(Sheet *sheet, Label *title, Point centre) {
    Anchor anchor = {centre, {0, 0}, true, {0, -1}, 0};
    gather_near(sheet, title, &anchor, 0);
    title->at = centre;
    if (cost_of(sheet, label_box(title)) == INFINITY)
        place(sheet, title, &anchor, 1);
    else
        VEC_PUSH(sheet->taken, label_box(title));
}

void diagram_place_labels(Diagram *diagram) {
    Sheet sheet = {0};
    Point *preferred = NEW(Point, diagram->nodes.count);
    for (size_t i = 0; i < diagram->nodes.count; i++) {
        preferred[i] = (Point){0, -1};
        VEC_PUSH(sheet.taken, node_box(&diagram->nodes.items[i]));
    }
    VEC_EACH (link, diagram->links)
        if (!link->faint)
            add_lines(&sheet, link);
    VEC_EACH (component, diagram->components) {
        Point centre = component_centre(diagram, component);
        if (component->title.count > 0)
            place_title(&sheet, &component->title, centre);
        for (size_t i = 0; component->is_cycle && i < component->nodes.count; i++)
            preferred[component->nodes.items[i]] = point_scale(
                direction_between(centre, diagram->nodes.items[component->nodes.items[i]].at),
                component_is_crown(component) ? -1 : 1);
        if (component_is_braided(diagram, component))
            VEC_EACH (node, component->nodes)
                preferred[*node].y = diagram->nodes.items[*node].at.y > centre.y ? 1 : -1;
    }
    VEC_EACH (link, diagram->links)
        if (link->label.count > 0)
            place_beside_link(&sheet, link);
    for (size_t i = 0; i < diagram->nodes.count; i++)
        place_beside_node(&sheet, &diagram->nodes.items[i], preferred[i]);
    free(preferred);
    VEC_FREE(sheet.taken);
    VEC_FREE(sheet.taken_near);
    VEC_FREE(sheet.lines);
    VEC_FREE(sheet.lines_near);
}
