// Joining parts gives a transition the arcs of all its members, and springs make a knot of that. So
// each part has a column: its transitions in the middle, and its places above and below them.
#include "views/draw/layout.h"

enum { ABOVE, MIDDLE, BELOW, ROWS };
enum { NODE_GAP = 16, COLUMN_GAP = 24, ROW_PITCH_LEAST = 130 };

static double width_of(const Node *node) {
    return 2 * fmax(node->half.x, node->outside.half.x) + NODE_GAP;
}

// Puts the part's nodes right of `left`, with their row as their y. Returns the column's right
// edge.
static double lay_out_column(Diagram *diagram, const bool *in_component, uint32_t part,
                             double left) {
    VEC(Node *) members = {0};
    double widths[ROWS] = {0}, used[ROWS] = {0}, widest = 0;
    size_t places = 0;
    for (size_t i = 0; i < diagram->nodes.count; i++) {
        Node *node = &diagram->nodes.items[i];
        if (!in_component[i] || node->part != part)
            continue;
        int row = !node->round ? MIDDLE : places++ % 2 ? BELOW : ABOVE;
        node->at.y = row;
        widest = fmax(widest, widths[row] += width_of(node));
        VEC_PUSH(members, node);
    }
    VEC_EACH (member, members) {
        int row = (int)(*member)->at.y;
        (*member)->at.x = left + (widest - widths[row] + width_of(*member)) / 2 + used[row];
        used[row] += width_of(*member);
    }
    VEC_FREE(members);
    return left + widest;
}

// The least part after that one, or NO_INDEX.
static uint32_t next_part(const Diagram *diagram, const DiagramComponent *component,
                          uint32_t part) {
    uint32_t next = NO_INDEX;
    VEC_EACH (node, component->nodes)
        if (diagram->nodes.items[*node].part > part)
            next = MIN_OF(next, diagram->nodes.items[*node].part);
    return next;
}

void component_lay_out_parts(Diagram *diagram, const DiagramComponent *component) {
    bool *in_component = NEW(bool, diagram->nodes.count);
    VEC_EACH (node, component->nodes)
        in_component[*node] = true;
    double right = 0;
    for (uint32_t part = 0; part != NO_INDEX; part = next_part(diagram, component, part))
        right = lay_out_column(diagram, in_component, part, right) + COLUMN_GAP;
    // Steep arcs pass clear of their transition's neighbours.
    VEC_EACH (node, component->nodes)
        diagram->nodes.items[*node].at.y *= fmax(ROW_PITCH_LEAST, right / 4);
    free(in_component);
}
