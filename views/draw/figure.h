// The pictures that `draw` makes. Each function adds to a figure, or records a failure.
#pragma once
#include "analysis/check/request.h"
#include "views/draw/layout.h"
#include "views/draw/svg.h"

// All zeros but for `as_dot` is an empty one.
typedef struct {
    bool as_dot;
    Panel panel;   // the picture; or as DOT, in its `body`, the clusters
    Text warnings; // lines that the picture holds too
    Failure failure;
} Figure;

typedef struct {
    Layout layout;
    Rat at; // invalid for the initial marking
    size_t nodes_max;
} NetsOrder;

// These draw the nets that the request covers.
void figure_of_nets(Figure *figure, const CheckRequest *request, const NetsOrder *order);
// More markings than this make a cloud of dots, in which a histogram says more.
enum { MARKINGS_DRAWN_DEFAULT = 400 };
void figure_of_states(Figure *figure, const CheckRequest *request, size_t markings_max);

typedef struct {
    Span span;          // with an invalid end, a length that suits the piece
    const char *places; // globs joined by commas; NULL for those that say most
} RollOrder;

void figure_of_roll(Figure *figure, const CheckRequest *request, RollOrder order);
