#include "system/embedded_file.h"
#include "views/draw/svg.h"

extern const EmbeddedFile figure_styles[];

const char *const THEME_NAMES[] = {"auto", "light", "dark", NULL};

// What figure.css means by var(--NAME).
static const struct {
    const char *name, *light, *dark;
} PALETTE[] = {
    {"paper", "#fbfaf7", "#10141a"}, {"surface", "#ffffff", "#1a212b"},
    {"ink", "#1d2530", "#eef2f6"},   {"soft", "#566272", "#a3b0c0"},
    {"line", "#7b8696", "#7d8b9d"},  {"faint", "#dcdfe3", "#2b3542"},
    {"quiet", "#e9ebee", "#273140"}, {"sounding", "#cfe3f7", "#1f4569"},
    {"ready", "#ffc53d", "#ffc53d"}, {"on-ready", "#261c00", "#261c00"},
    {"fault", "#cc2440", "#ff7085"}, {"hue-1", "#1b6fc9", "#5cb1ff"},
    {"hue-2", "#c4550a", "#ff9d52"}, {"hue-3", "#0b8068", "#3fd6b0"},
    {"hue-4", "#a238b8", "#dd8df0"}, {"hue-5", "#6b7d00", "#c3d94e"},
    {"hue-6", "#c9307c", "#ff85bd"},
};

static const char *colour_of(size_t entry, Theme theme) {
    return theme == THEME_DARK ? PALETTE[entry].dark : PALETTE[entry].light;
}

// Many programs that read SVG know no variables, so a file has the colours written out.
static void write_styles(Text *out, Theme theme) {
    static const char OPENING[] = "var(--";
    const char *rest = figure_styles[0].text;
    for (const char *use; (use = strstr(rest, OPENING));) {
        text_append(out, rest, (size_t)(use - rest));
        const char *name = use + strlen(OPENING);
        size_t length = strcspn(name, ")");
        for (size_t i = 0; i < COUNT_OF(PALETTE); i++)
            if (strlen(PALETTE[i].name) == length && strncmp(PALETTE[i].name, name, length) == 0)
                text_add(out, colour_of(i, theme));
        rest = name + length + 1;
    }
    text_add(out, rest);
}

void svg_page_styles(Text *out) {
    for (Theme theme = THEME_LIGHT; theme <= THEME_DARK; theme++) {
        text_format(out, ":root[data-theme=%s] {\n  color-scheme: %s;\n", THEME_NAMES[theme],
                    THEME_NAMES[theme]);
        for (size_t i = 0; i < COUNT_OF(PALETTE); i++)
            text_format(out, "  --%s: %s;\n", PALETTE[i].name, colour_of(i, theme));
        text_add(out, "}\n");
    }
    text_add(out, figure_styles[0].text);
}

void svg_document(Text *out, Panel *panel, const char *title, Theme theme) {
    enum { MARGIN = 24 };
    Box page = box_grown(panel->bounds, MARGIN);
    page = (Box){floor(page.left), floor(page.top), ceil(page.right), ceil(page.bottom)};
    Point size = box_size(page);
    text_format(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"figure\" role=\"img\" "
                "width=\"%.0f\" height=\"%.0f\" viewBox=\"%.0f %.0f %.0f %.0f\">\n<title>",
                size.x, size.y, page.left, page.top, size.x, size.y);
    svg_escaped(out, title);
    text_add(out, "</title>\n<style>\n");
    write_styles(out, theme);
    if (theme == THEME_AUTO) {
        text_add(out, "@media (prefers-color-scheme: dark) {\n");
        write_styles(out, THEME_DARK);
        text_add(out, "}\n");
    }
    text_add(out, "</style>\n");
    svg_box(out, page, 10, "paper", NULL);
    text_add(out, "\n");
    text_append(out, text_string(&panel->body), panel->body.count);
    text_add(out, "</svg>\n");
    VEC_FREE(panel->body);
}
