#include "views/draw/figure.h"
#include "views/draw/net_diagram.h"

static void write_rules(Text *out, const Piece *piece, const Net *net, Rat at) {
    static const char *const TIMINGS[] = {
        [TIMING_STEP] = "step", [TIMING_EVENT] = "event", [TIMING_TIMED] = "timed"};
    static const char *const CONFLICTS[] = {[CONFLICT_PRIORITY] = "",
                                            [CONFLICT_ORDER] = " · in order",
                                            [CONFLICT_ROUND_ROBIN] = " · round-robin",
                                            [CONFLICT_RANDOM] = " · random"};
    if (!piece->is_model)
        text_format(out, "%s · grid %s%s", TIMINGS[net->rules.timing],
                    rat_text(net->rules.grid).text, CONFLICTS[net->rules.conflict]);
    if (rat_valid(at))
        text_format(out, " · at cycle %s", rat_text(at).text);
}

// What the legend has to explain.
typedef struct {
    bool arcs[ARC_KINDS];
    bool ready, running, open;
} Marks;

static void note_marks(Marks *marks, const Diagram *diagram) {
    VEC_EACH (link, diagram->links)
        for (ArcKind kind = 0; kind < ARC_KINDS; kind++)
            marks->arcs[kind] |= link->style == ARC_LOOKS[kind].style;
    VEC_EACH (node, diagram->nodes) {
        marks->ready |= strstr(node->style, "ready") != NULL;
        marks->running |= strstr(node->style, "running") != NULL;
        marks->open |= strstr(node->style, "open") != NULL;
    }
}

static void add_meaning(Panel *legend, const char *meaning) {
    svg_text(&legend->body, (Point){legend->bounds.right + 6, 8}, NOTE_SIZE, "note", meaning);
    legend->bounds.right += text_width(meaning, NOTE_SIZE) + 26;
}

static void add_node_mark(Panel *legend, const char *style, bool round, const char *meaning) {
    Point at = {legend->bounds.right + 8, 8};
    text_format(&legend->body, "<g class=\"%s\">", style);
    svg_box(&legend->body, box_around(at, (Point){7, 7}), round ? 7 : 3, "shape", NULL);
    text_add(&legend->body, "</g>");
    legend->bounds.right += 16;
    add_meaning(legend, meaning);
}

static void add_arc_mark(Panel *legend, const ArcLook *look) {
    double left = legend->bounds.right;
    Point points[4] = {{left, 8}, {left + 14, 8}, {left + 28, 8}, {left + 42, 8}};
    Link link = {.style = look->style, .head = look->head, .points = points, .point_count = 4};
    diagram_write_svg(&legend->body, &(Diagram){.links = {&link, 1, 1}});
    legend->bounds.right += 42;
    add_meaning(legend, look->meaning);
}

static void add_legend(Panel *panel, const Marks *marks) {
    Panel legend = {.bounds.bottom = 16};
    if (marks->ready)
        add_node_mark(&legend, "transition ready", false, "ready");
    if (marks->running)
        add_node_mark(&legend, "transition running", false, "running");
    if (marks->open)
        add_node_mark(&legend, "open", true, "fed from outside");
    for (ArcKind kind = 0; kind < ARC_KINDS; kind++)
        if (marks->arcs[kind] && ARC_LOOKS[kind].meaning)
            add_arc_mark(&legend, &ARC_LOOKS[kind]);
    if (legend.body.count > 0)
        panel_add_panel(panel, &legend, 22);
}

static Panel net_panel(Figure *figure, const NetView *view, const Diagram *diagram, Rat at) {
    Panel panel = {0}, drawing = {.bounds = diagram_bounds(diagram)};
    diagram_write_svg(&drawing.body, diagram);
    Text rules = {0}, note = {0};
    write_rules(&rules, view->piece, view->net, at);
    write_selection_note(&note, view);
    if (note.count > 0)
        text_format(&figure->warnings, "%s: %s --limit raises the limit.\n", view->net->name,
                    text_string(&note));
    panel_add_title(&panel, view->net->name);
    panel_add_words(&panel, "soft", 0, text_string(&rules));
    panel_add_words(&panel, "soft", box_size(drawing.bounds).x, text_string(&note));
    panel_add_panel(&panel, &drawing, 14);
    VEC_FREE(rules);
    VEC_FREE(note);
    return panel;
}

void figure_of_nets(Figure *figure, const CheckRequest *request, const NetsOrder *order) {
    const Piece *piece = request->piece;
    Performance *performance = rat_valid(order->at) ? performance_new(piece) : NULL;
    VEC(Panel) panels = {0};
    Marks marks = {0};
    for (size_t i = 0; i < piece->nets.count && !figure->failure.failed; i++) {
        if (!request_covers(request, i))
            continue;
        const Net *net = piece->nets.items[i];
        Snapshot snapshot = performance ? snapshot_at(performance, i, order->at, &figure->failure)
                                        : snapshot_initial(piece, net);
        Selection selection = selection_of(net, figure->as_dot ? SIZE_MAX : order->nodes_max);
        NetView view = {piece, net, &selection, &snapshot,
                        !figure->as_dot && order->layout <= LAYOUT_RING};
        Diagram diagram = figure->failure.failed ? (Diagram){0} : net_diagram(&view);
        note_marks(&marks, &diagram);
        if (figure->as_dot)
            diagram_write_dot(&figure->panel.body, &diagram, net->name, i);
        else if (diagram_lay_out(&diagram, order->layout, &figure->failure))
            VEC_PUSH(panels, net_panel(figure, &view, &diagram, order->at));
        diagram_free(&diagram);
        selection_free(&selection);
        snapshot_free(&snapshot);
    }
    if (panels.count > 0) {
        figure->panel = panels_packed(panels.items, panels.count);
        add_legend(&figure->panel, &marks);
    }
    VEC_FREE(panels);
    performance_free(performance);
}
