// The two halves of a piano roll, notes above and token counts below, which share an axis of time.
#pragma once
#include "engine/piece/performance.h"
#include "views/draw/figure.h"

enum { ROLL_NAME_COLUMNS = 18 };

typedef struct {
    Performance *performance;
    Span span;
    double width; // time runs from x = 0 to here; names stand to the left
    Figure *figure;
} Roll;

static inline double roll_x(const Roll *roll, Rat time) {
    double begin = rat_to_double(roll->span.begin), end = rat_to_double(roll->span.end);
    return roll->width * fmin(fmax((rat_to_double(time) - begin) / (end - begin), 0), 1);
}

// The first cycle of the span, or as much of one as comes before a whole number.
static inline Span first_cycle_of(Span span) {
    return (Span){span.begin, rat_min(span.end, rat_add(rat_int(rat_floor(span.begin)), RAT_ONE))};
}

// Adds a strip below the figure's panel, with a line at each cycle. Returns the strip.
Box roll_add_strip(const Roll *roll, double gap, double height);
void roll_write_name(const Roll *roll, double y, int size, const char *style, const char *name);

// Each adds below the figure's panel.
void roll_add_voices(const Roll *roll);
void roll_add_counts(const Roll *roll, const CheckRequest *request, const char *places);
