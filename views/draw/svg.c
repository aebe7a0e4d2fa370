#include "views/draw/svg.h"

#include "dsl/printable.h"

void svg_escaped(Text *out, const char *text) {
    Text printable = {0};
    write_printable(&printable, text, strlen(text));
    for (const char *next = text_string(&printable); *next; next++) {
        if (strchr("<>&\"'", *next)) {
            text_format(out, "&#%d;", *next);
        } else if (strncmp(next, "\xEF\xBF\xBE", 3) == 0 || strncmp(next, "\xEF\xBF\xBF", 3) == 0) {
            text_add(out, "\uFFFD"); // XML has no way to write these two
            next += 2;
        } else {
            text_append(out, next, 1);
        }
    }
    VEC_FREE(printable);
}

void svg_text(Text *out, Point at, int size, const char *style, const char *text) {
    const double middle_to_baseline = 0.35;
    text_format(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%d\">", style, at.x,
                at.y + middle_to_baseline * size, size);
    svg_escaped(out, text);
    text_add(out, "</text>");
}

void svg_label(Text *out, const Label *label, const char *style) {
    double top = label->at.y - label->half.y;
    Text classes = {0};
    for (const LabelLine *line = label->lines; line < label->lines + label->count; line++) {
        classes.count = 0;
        text_format(&classes, "middle %s%s", style, line->size == NOTE_SIZE ? " note" : "");
        svg_text(out, (Point){label->at.x, top + line_height(line->size) / 2}, line->size,
                 text_string(&classes), line->text);
        top += line_height(line->size);
    }
    VEC_FREE(classes);
}

void svg_line(Text *out, Point from, Point to, const char *style) {
    text_format(out, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>", style, from.x, from.y, to.x,
                to.y);
}

void svg_circle(Text *out, Point centre, double radius, const char *style) {
    text_format(out, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>", style, centre.x,
                centre.y, radius);
}

void svg_box(Text *out, Box box, double rounding, const char *style, const char *tip) {
    text_format(out,
                "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%g\"",
                style, box.left, box.top, box_size(box).x, box_size(box).y, rounding);
    text_add(out, tip ? "><title>" : "/>");
    if (tip) {
        svg_escaped(out, tip);
        text_add(out, "</title></rect>");
    }
}

static void add_line(Panel *panel, int size, const char *style, const char *text) {
    Box *bounds = &panel->bounds;
    double height = line_height(size) + 3;
    svg_text(&panel->body, (Point){bounds->left, bounds->bottom + height / 2}, size, style, text);
    text_add(&panel->body, "\n");
    bounds->bottom += height;
    bounds->right = fmax(bounds->right, bounds->left + text_width(text, size));
}

void panel_add_title(Panel *panel, const char *title) {
    Arena arena = {0};
    add_line(panel, TITLE_SIZE, "title", text_fitted(&arena, title, (size_t)2 * LABEL_COLUMNS_MAX));
    arena_free(&arena);
}

void panel_add_words(Panel *panel, const char *style, double width, const char *words) {
    enum { SIZE = 13, WIDTH_MIN = 520, WIDTH_MAX = 1100, COLUMNS_MAX = 1200 };
    width = fmin(fmax(width, WIDTH_MIN), WIDTH_MAX);
    Arena arena = {0};
    const char *line = "";
    for (words = text_fitted(&arena, words, COLUMNS_MAX); *words; words += *words == ' ') {
        int length = (int)strcspn(words, " ");
        const char *longer =
            arena_format(&arena, "%s%s%.*s", line, *line ? " " : "", length, words);
        if (*line && text_width(longer, SIZE) > width) {
            add_line(panel, SIZE, style, line);
            longer += strlen(line) + 1;
        }
        line = longer;
        words += length;
    }
    if (*line)
        add_line(panel, SIZE, style, line);
    arena_free(&arena);
}

static void take_panel(Panel *panel, Panel *other, Point shift) {
    text_format(&panel->body, "<g transform=\"translate(%.1f %.1f)\">\n", shift.x, shift.y);
    text_append(&panel->body, text_string(&other->body), other->body.count);
    text_add(&panel->body, "</g>\n");
    panel->bounds = box_union(panel->bounds, box_around(point_add(box_centre(other->bounds), shift),
                                                        point_scale(box_size(other->bounds), 0.5)));
    VEC_FREE(other->body);
}

void panel_add_panel(Panel *panel, Panel *other, double gap) {
    take_panel(panel, other,
               (Point){panel->bounds.left - other->bounds.left,
                       panel->bounds.bottom + gap - other->bounds.top});
}

Panel panels_packed(Panel *panels, size_t count) {
    enum { GAP = 56 };
    Panel whole = {.bounds = EMPTY_BOX};
    Box *boxes = NEW(Box, count);
    Point *shifts = NEW(Point, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = panels[i].bounds;
    boxes_pack(boxes, count, GAP, true, shifts);
    for (size_t i = 0; i < count; i++)
        take_panel(&whole, &panels[i], shifts[i]);
    free(shifts);
    free(boxes);
    return whole;
}
