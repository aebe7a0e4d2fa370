// Writing SVG. Every text goes through here, and stays text whatever it holds.
#pragma once
#include "engine/base/text.h"
#include "views/draw/label.h"

// An automatic picture follows its viewer's setting.
typedef enum { THEME_AUTO, THEME_LIGHT, THEME_DARK } Theme;
// In that order, ending with NULL.
extern const char *const THEME_NAMES[];

// Colours that tell tokens and voices apart: the classes `hue-1` and up. `hue-0` is plain ink.
enum { HUE_COUNT = 6 };

void svg_escaped(Text *out, const char *text);
// `at.y` is the middle of the line. `style` holds classes; `middle` or `end` sets what `at.x` is.
void svg_text(Text *out, Point at, int size, const char *style, const char *text);
void svg_label(Text *out, const Label *label, const char *style);
void svg_line(Text *out, Point from, Point to, const char *style);
void svg_circle(Text *out, Point centre, double radius, const char *style);
// `tip` may be NULL.
void svg_box(Text *out, Box box, double rounding, const char *style, const char *tip);

// Part of a picture: elements, and the room that they take. All zeros is an empty one.
typedef struct {
    Text body;
    Box bounds;
} Panel;

// Each of these adds below what is there, from the left edge.
void panel_add_title(Panel *panel, const char *title);
// Wraps the words to fit `width`, or a comfortable line if that is wider.
void panel_add_words(Panel *panel, const char *style, double width, const char *words);
// Takes the other panel, and frees it.
void panel_add_panel(Panel *panel, Panel *other, double gap);
// Takes and frees them all, and sets them in rows.
Panel panels_packed(Panel *panels, size_t count);

// A whole file. It frees the panel.
void svg_document(Text *out, Panel *panel, const char *title, Theme theme);
// For a web page: figure.css, and its colours for a root whose `data-theme` is light or dark.
void svg_page_styles(Text *out);
