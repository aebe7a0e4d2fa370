// A few centred lines of text. Pictures use a fixed-width font, so a text's size is known without
// any font at hand, and is the same on every machine.
#pragma once
#include "engine/base/arena.h"
#include "views/draw/geometry.h"

enum { NAME_SIZE = 14, NOTE_SIZE = 11, TITLE_SIZE = 20 };
enum { LABEL_LINES_MAX = 5, LABEL_COLUMNS_MAX = 36 };

typedef struct {
    const char *text;
    int size;
} LabelLine;

// All zeros is no label.
typedef struct {
    LabelLine lines[LABEL_LINES_MAX];
    size_t count;
    Point at, half; // its centre, and half its size
    bool strayed;   // there was no room beside what it names, so a thin line joins them
} Label;

static inline double line_height(int size) {
    return size * 1.25;
}
double text_width(const char *text, int size);
// A printable copy on one line, cut short with an ellipsis if it is wider than `columns`.
const char *text_fitted(Arena *arena, const char *text, size_t columns);

// Adds a fitted copy of the text, unless it is empty or the label is full.
void label_add(Label *label, Arena *arena, int size, const char *text);

static inline Box label_box(const Label *label) {
    return label->count > 0 ? box_around(label->at, label->half) : EMPTY_BOX;
}
