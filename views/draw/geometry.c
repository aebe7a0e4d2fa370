#include "views/draw/geometry.h"

Point direction_between(Point from, Point to) {
    double distance = point_distance(from, to);
    return distance > 1e-9 ? point_scale(point_sub(to, from), 1 / distance) : (Point){1, 0};
}

static double side_of(Point a, Point b, Point point) {
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

bool segments_cross(Point a, Point b, Point c, Point d) {
    return side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0;
}

bool segment_meets_box(Point a, Point b, Box box) {
    Point size = box_size(box);
    return boxes_overlap(box_spanning(a, b), box) &&
           2 * fabs(side_of(a, b, box_centre(box))) <=
               fabs(b.x - a.x) * size.y + fabs(b.y - a.y) * size.x;
}

// De Casteljau's construction, with a time of its own for each of its three steps.
static Point blossom(const Point curve[4], double first, double second, double third) {
    Point a = point_between(curve[0], curve[1], first),
          b = point_between(curve[1], curve[2], first);
    Point c = point_between(curve[2], curve[3], first);
    return point_between(point_between(a, b, second), point_between(b, c, second), third);
}

Point curve_at(const Point curve[4], double time) {
    return blossom(curve, time, time, time);
}

void curve_trim(Point curve[4], double from, double to) {
    Point trimmed[4] = {blossom(curve, from, from, from), blossom(curve, from, from, to),
                        blossom(curve, from, to, to), blossom(curve, to, to, to)};
    memcpy(curve, trimmed, sizeof trimmed);
}

// Returns the size of the whole.
static Point pack_to_width(const Box *boxes, size_t count, double gap, bool flush, double width,
                           Point *shifts) {
    Point whole = {0, 0};
    for (size_t first = 0, end; first < count; first = end) {
        Point row = box_size(boxes[first]);
        for (end = first + 1; end < count && row.x + gap + box_size(boxes[end]).x <= width; end++)
            row =
                (Point){row.x + gap + box_size(boxes[end]).x, fmax(row.y, box_size(boxes[end]).y)};
        double x = flush ? 0 : -row.x / 2;
        for (size_t i = first; i < end; i++) {
            double y = whole.y + (flush ? 0 : (row.y - box_size(boxes[i]).y) / 2);
            shifts[i] = (Point){x - boxes[i].left, y - boxes[i].top};
            x += box_size(boxes[i]).x + gap;
        }
        whole = (Point){fmax(whole.x, row.x), whole.y + row.y + gap};
    }
    return whole;
}

void boxes_pack(const Box *boxes, size_t count, double gap, bool flush, Point *shifts) {
    enum { WIDTHS_TRIED = 40 };
    const double screen_shape = 1.9;
    double width = 0, best_width = 0, least_screen = INFINITY;
    for (size_t i = 0; i < count; i++)
        width += box_size(boxes[i]).x + gap;
    for (int i = 0; i < WIDTHS_TRIED; i++) {
        Point whole = pack_to_width(boxes, count, gap, flush, width, shifts);
        // The area counts a little, so that four rings make a square and not three and one.
        double screen = fmax(whole.x, whole.y * screen_shape) * pow(whole.x * whole.y, 0.3);
        if (screen < least_screen) {
            least_screen = screen;
            best_width = width;
        }
        width *= 0.9;
    }
    pack_to_width(boxes, count, gap, flush, best_width, shifts);
}
