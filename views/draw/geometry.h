// Points, boxes and curves, in a picture's own units, with y running down.
#pragma once
#include "engine/base/memory.h"

#include <math.h>

typedef struct {
    double x, y;
} Point;

typedef struct {
    double left, top, right, bottom;
} Box;

#define EMPTY_BOX ((Box){INFINITY, INFINITY, -INFINITY, -INFINITY})
#define FULL_TURN (2 * M_PI)

static inline Point point_add(Point a, Point b) {
    return (Point){a.x + b.x, a.y + b.y};
}
static inline Point point_sub(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}
static inline Point point_scale(Point a, double factor) {
    return (Point){a.x * factor, a.y * factor};
}
static inline Point point_along(Point start, Point direction, double distance) {
    return point_add(start, point_scale(direction, distance));
}
static inline Point point_between(Point a, Point b, double fraction) {
    return point_along(a, point_sub(b, a), fraction);
}
static inline double point_distance(Point a, Point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}
// A quarter turn to the left, as seen.
static inline Point point_left(Point a) {
    return (Point){a.y, -a.x};
}
// Of length 1, clockwise from straight up.
static inline Point point_at_turn(double turns) {
    return (Point){sin(turns * FULL_TURN), -cos(turns * FULL_TURN)};
}
// The rows run to and fro, so that each point is next to the last.
static inline Point point_in_rows(size_t index, size_t columns, Point pitch) {
    size_t row = index / columns,
           column = row % 2 ? columns - 1 - index % columns : index % columns;
    return (Point){(double)column * pitch.x, (double)row * pitch.y};
}
// Of length 1, even between equal points.
Point direction_between(Point from, Point to);

static inline Box box_around(Point centre, Point half) {
    return (Box){centre.x - half.x, centre.y - half.y, centre.x + half.x, centre.y + half.y};
}
static inline Box box_grown(Box box, double margin) {
    return (Box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}
static inline Box box_union(Box a, Box b) {
    return (Box){MIN_OF(a.left, b.left), MIN_OF(a.top, b.top), MAX_OF(a.right, b.right),
                 MAX_OF(a.bottom, b.bottom)};
}
static inline Box box_spanning(Point a, Point b) {
    return box_union((Box){a.x, a.y, a.x, a.y}, (Box){b.x, b.y, b.x, b.y});
}
static inline bool boxes_overlap(Box a, Box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
static inline Point box_size(Box box) {
    return (Point){box.right - box.left, box.bottom - box.top};
}
static inline Point box_centre(Box box) {
    return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

bool segments_cross(Point a, Point b, Point c, Point d);
bool segment_meets_box(Point a, Point b, Box box);

// A cubic Bézier curve is four points.
Point curve_at(const Point curve[4], double time);
// Keeps only the stretch between two times.
void curve_trim(Point curve[4], double from, double to);

// Sets each box's shift so that they stand in rows, in order, filling about the shape of a screen.
// They are centred, or with `flush` start at the top left.
void boxes_pack(const Box *boxes, size_t count, double gap, bool flush, Point *shifts);
