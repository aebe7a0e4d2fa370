#include "dsl/printable.h"
#include "views/draw/diagram.h"

// The attributes that stand for figure.css's classes.
static const struct {
    const char *style, *attributes;
} LOOKS[] = {
    {"ready", "style=filled fillcolor=\"#ffc53d\""},
    {"running", "penwidth=3"},
    {"open", "style=dashed"},
    {"read", "style=dashed color=\"#0b8068\""},
    {"inhibitor", "color=\"#cc2440\""},
    {"reset", "color=\"#a238b8\""},
    {"count", "style=dotted"},
    {"unexplored", "style=dashed"},
    {"dead", "style=filled fillcolor=\"#ff7085\""},
    {"picked", "color=\"#cc2440\" penwidth=2"},
    {"route", "color=\"#cc2440\" penwidth=2"},
};

static const char *const HEAD_NAMES[] = {[HEAD_NONE] = "none",
                                         [HEAD_ARROW] = "normal",
                                         [HEAD_DOT] = "dot",
                                         [HEAD_CIRCLE] = "odot",
                                         [HEAD_DOUBLE_ARROW] = "normalnormal"};

// Graphviz reads backslash escapes and HTML's entities inside a string.
static void write_escaped(Text *out, const char *text) {
    Text printable = {0};
    write_printable(&printable, text, strlen(text));
    for (const char *next = text_string(&printable); *next; next++) {
        text_add(out, *next == '"' || *next == '\\' ? "\\" : "");
        text_append(out, next, 1);
        text_add(out, *next == '&' ? "amp;" : "");
    }
    VEC_FREE(printable);
}

static void write_attribute(Text *out, const char *name, const char *value) {
    text_format(out, " %s=\"", name);
    write_escaped(out, value);
    text_add(out, "\"");
}

static void write_label(Text *out, const char *name, const Label *label, size_t dots) {
    text_format(out, " %s=\"", name);
    for (size_t i = 0; i < dots; i++)
        text_add(out, "●");
    for (size_t i = 0; i < label->count; i++) {
        text_add(out, i > 0 ? "\\n" : "");
        write_escaped(out, label->lines[i].text);
    }
    text_add(out, "\"");
}

static void end_with_looks(Text *out, const char *style) {
    for (size_t i = 0; i < COUNT_OF(LOOKS); i++) {
        const char *found = strstr(style, LOOKS[i].style);
        if (found && strcspn(found, " ") == strlen(LOOKS[i].style))
            text_format(out, " %s", LOOKS[i].attributes);
    }
    text_add(out, "]\n");
}

void diagram_write_dot(Text *out, const Diagram *diagram, const char *title, size_t number) {
    text_format(out, "  subgraph cluster_%zu {\n   ", number);
    write_attribute(out, "label", title);
    text_add(out, "\n");
    for (size_t i = 0; i < diagram->nodes.count; i++) {
        const Node *node = &diagram->nodes.items[i];
        text_format(out, "    n%zu_%zu [shape=%s", number, i, node->round ? "circle" : "box");
        write_label(out, "label", &node->inside, node->dot_count);
        if (node->outside.count > 0)
            write_label(out, "xlabel", &node->outside, 0);
        write_attribute(out, "tooltip", node->name);
        end_with_looks(out, node->style);
    }
    VEC_EACH (link, diagram->links) {
        text_format(out, "    n%zu_%u -> n%zu_%u [arrowhead=%s", number, link->from, number,
                    link->to, HEAD_NAMES[link->head]);
        if (link->label.count > 0)
            write_label(out, "label", &link->label, 0);
        end_with_looks(out, link->style);
    }
    text_add(out, "  }\n");
}
