#include "views/draw/diagram.h"
#include "views/draw/svg.h"

#include <stdio.h>

enum { ARROW_LENGTH = 9, KNOB_RADIUS = 4 };

static void write_arrow(Text *out, Point tip, Point heading) {
    Point base = point_along(tip, heading, -ARROW_LENGTH), left = point_left(heading);
    Point one = point_along(base, left, 3.8), other = point_along(base, left, -3.8);
    text_format(out, "<path class=\"head\" d=\"M%.1f %.1fL%.1f %.1fL%.1f %.1fZ\"/>", tip.x, tip.y,
                one.x, one.y, other.x, other.y);
}

static void write_head(Text *out, Head head, Point tip, Point heading) {
    if (head == HEAD_DOT || head == HEAD_CIRCLE)
        svg_circle(out, point_along(tip, heading, -KNOB_RADIUS), KNOB_RADIUS,
                   head == HEAD_DOT ? "head" : "hollow");
    if (head == HEAD_ARROW || head == HEAD_DOUBLE_ARROW)
        write_arrow(out, tip, heading);
    if (head == HEAD_DOUBLE_ARROW)
        write_arrow(out, point_along(tip, heading, 1 - ARROW_LENGTH), heading);
}

static void write_link(Text *out, const Link *link) {
    size_t last = link->point_count - 1;
    Point tip = link->points[last], curve[4];
    memcpy(curve, link->points + last - 3, sizeof curve);
    // The wire stops under its head, which would otherwise be blunt.
    double end = 1;
    while (link->head != HEAD_NONE && end > 0.1 &&
           point_distance(curve_at(curve, end), tip) < ARROW_LENGTH - 3)
        end -= 1 / (point_distance(curve[0], tip) + ARROW_LENGTH);
    curve_trim(curve, 0, end);
    text_format(out,
                "<g class=\"link %s%s\" data-from=\"%u\" data-to=\"%u\"><path class=\"wire\" d=\"",
                link->style, link->joins_parts ? " joining" : "", link->from, link->to);
    for (size_t i = 0; i <= last; i++) {
        Point point = i + 3 >= last ? curve[i + 3 - last] : link->points[i];
        text_format(out, "%c%.1f %.1f", i == 0 ? 'M' : i == 1 ? 'C' : ' ', point.x, point.y);
    }
    text_add(out, "\"/>");
    write_head(out, link->head, tip, direction_between(curve[3], tip));
    text_add(out, "</g>\n");
}

static void write_dots(Text *out, const Node *node) {
    size_t count = node->dot_count;
    double size = node->half.x * (count == 1 ? 0.42 : count <= 4 ? 0.26 : 0.21);
    double spread = count == 1 ? 0 : node->half.x * (count <= 3 ? 0.4 : 0.52);
    for (size_t i = 0; i < count; i++) {
        char style[24];
        snprintf(style, sizeof style, "token hue-%u", node->dot_hues[i]);
        Point direction = point_at_turn(((double)i - 0.5) / (double)count);
        svg_circle(out, point_along(node->at, direction, spread), size, style);
    }
}

static void write_outside(Text *out, const Label *label, Point owner, double clearance) {
    if (label->strayed) {
        Box box = label_box(label);
        Point nearest = {fmin(fmax(owner.x, box.left), box.right),
                         fmin(fmax(owner.y, box.top), box.bottom)};
        svg_line(out, point_along(owner, direction_between(owner, nearest), clearance), nearest,
                 "leader");
    }
    svg_label(out, label, "outside");
}

static void write_node(Text *out, const Node *node, size_t number) {
    text_format(out, "<g class=\"node %s\" data-node=\"%zu\"><title>", node->style, number);
    svg_escaped(out, node->name);
    text_add(out, "</title>");
    if (node->round)
        svg_circle(out, node->at, node->half.x, "shape");
    else
        svg_box(out, node_box(node), 4, "shape", NULL);
    write_dots(out, node);
    Label inside = node->inside;
    inside.at = node->at;
    svg_label(out, &inside, "inside");
    write_outside(out, &node->outside, node->at, node->half.y);
    text_add(out, "</g>\n");
}

void diagram_write_svg(Text *out, const Diagram *diagram) {
    text_add(out, diagram->is_dense ? "<g class=\"dense\">\n" : "");
    VEC_EACH (link, diagram->links)
        write_link(out, link);
    text_add(out, diagram->is_dense ? "</g>\n" : "");
    VEC_EACH (link, diagram->links)
        write_outside(out, &link->label, link_point(link, 0.5), 0);
    VEC_EACH (component, diagram->components)
        svg_label(out, &component->title, "title soft");
    for (size_t i = 0; i < diagram->nodes.count; i++)
        write_node(out, &diagram->nodes.items[i], i);
}
