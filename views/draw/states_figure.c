#include "views/draw/axis.h"
#include "views/draw/figure.h"
#include "views/draw/state_diagram.h"

#include <inttypes.h>
#include <stdio.h>

// Up to these, there is room to write out every marking and every edge.
enum { WORDED_MARKINGS_MAX = 16, WORDED_EDGES_MAX = 32, WORDED_DEPTH_MAX = 12 };
// More edges than this for each marking allowed are solid ink.
enum { EDGES_PER_MARKING_MAX = 25 };
enum { HISTOGRAM_WIDTH = 900, HISTOGRAM_HEIGHT = 220, BARS_MAX = 150 };

static void write_number(Text *out, Point at, const char *style, size_t number) {
    char text[24];
    snprintf(text, sizeof text, "%zu", number);
    svg_text(out, at, NOTE_SIZE, style, text);
}

// Below the panel, with depth 0 at x = `origin`.
static void add_depth_axis(Panel *panel, size_t depths, double origin, double pitch) {
    size_t step = (size_t)round_step((16 + 7 * log10((double)depths + 1) + 8) / pitch);
    double y = panel->bounds.bottom + 16;
    for (size_t depth = 0; depth < depths; depth += step)
        write_number(&panel->body, (Point){origin + (double)depth * pitch, y}, "middle note",
                     depth);
    Point caption = {origin + (double)(depths - 1) * pitch / 2, y + 18};
    static const char CAPTION[] = "steps from the start";
    svg_text(&panel->body, caption, NOTE_SIZE, "middle note", CAPTION);
    panel->bounds = box_union(
        panel->bounds, box_around(caption, (Point){text_width(CAPTION, NOTE_SIZE) / 2, NOTE_SIZE}));
}

static Panel panel_of(Diagram *diagram) {
    Panel panel = {.bounds = diagram_bounds(diagram)};
    diagram_write_svg(&panel.body, diagram);
    diagram_free(diagram);
    return panel;
}

static Panel graph_panel(const Exploration *exploration) {
    bool in_words = exploration->space->count <= WORDED_MARKINGS_MAX &&
                    exploration->space->edge_count <= WORDED_EDGES_MAX &&
                    exploration->levels.count <= WORDED_DEPTH_MAX;
    Diagram diagram = state_diagram(exploration, in_words);
    double pitch = state_diagram_lay_out(&diagram, exploration, in_words);
    Panel panel = panel_of(&diagram);
    add_depth_axis(&panel, exploration->levels.count, 0, pitch);
    return panel;
}

// Where one bar stands for several depths, it is as tall as the fullest.
static Panel histogram_panel(const Exploration *exploration) {
    const Indices *levels = &exploration->levels;
    size_t per_bar = (levels->count + BARS_MAX - 1) / BARS_MAX, most = 1;
    VEC_EACH (level, *levels)
        most = MAX_OF(most, *level);
    double pitch = fmin((double)HISTOGRAM_WIDTH / (double)levels->count, 70);
    double scale = HISTOGRAM_HEIGHT / (double)most, width = pitch * (double)levels->count;
    Panel panel = {.bounds = {-64, -HISTOGRAM_HEIGHT - 30, width + 24, 0}};
    svg_text(&panel.body, (Point){0, -HISTOGRAM_HEIGHT - 20}, NOTE_SIZE, "note",
             "markings at each depth");
    for (size_t tick = 0; tick <= most; tick += (size_t)round_step((double)most / 5)) {
        double y = -(double)tick * scale;
        svg_line(&panel.body, (Point){0, y}, (Point){width, y}, "rule");
        write_number(&panel.body, (Point){-8, y}, "end note", tick);
    }
    size_t goal = exploration->path.count > 0
                      ? exploration->depths.items[VEC_LAST(exploration->path)]
                      : SIZE_MAX;
    for (size_t first = 0; first < levels->count; first += per_bar) {
        size_t end = MIN_OF(first + per_bar, levels->count), fullest = first;
        for (size_t depth = first; depth < end; depth++)
            fullest = levels->items[depth] > levels->items[fullest] ? depth : fullest;
        char tip[64];
        snprintf(tip, sizeof tip, "%u at depth %zu", levels->items[fullest], fullest);
        Box bar = {(double)first * pitch + 1, -fmax(levels->items[fullest] * scale, 1.5),
                   (double)end * pitch - 1, 0};
        svg_box(&panel.body, bar, 1, goal >= first && goal < end ? "fault" : "hue-1", tip);
    }
    add_depth_axis(&panel, levels->count, pitch / 2, pitch);
    return panel;
}

static void write_extent(Text *out, const Space *space) {
    bool complete = space_is_complete(space);
    text_format(out, "Under %s: %s%zu %s%s and %" PRIu64 " edge%s", view_name(space->search.view),
                complete ? "" : "the first ", space->count,
                space->search.view == VIEW_ORDERS ? "marking" : "state",
                space->count == 1 ? "" : "s", space->edge_count, space->edge_count == 1 ? "" : "s");
    if (!complete)
        text_format(out, "; the rest is unknown: %s",
                    space->stop == STOP_FAILED ? space->failure.message : stop_reason(space->stop));
    text_add(out, ".");
}

static Panel states_panel(const Exploration *exploration, bool fits, size_t markings_max) {
    Panel panel = {0}, drawing = fits ? graph_panel(exploration) : histogram_panel(exploration);
    double width = box_size(drawing.bounds).x;
    Text extent = {0};
    write_extent(&extent, exploration->space);
    if (!fits)
        text_format(&extent, " That is too many to draw (--limit is %zu), so here %s.",
                    markings_max,
                    exploration->trace.exists ? "is the route alone, over a histogram of depths"
                                              : "is a histogram of their depths");
    panel_add_title(&panel, exploration->space->search.net->name);
    panel_add_words(&panel, "soft", width, text_string(&extent));
    panel_add_words(&panel, exploration->is_fault ? "fault" : "soft", width,
                    text_string(&exploration->finding));
    if (exploration->trace.exists && (!fits || exploration->path.count == 0)) {
        Diagram diagram = route_diagram(exploration, fmax(width, HISTOGRAM_WIDTH));
        Panel route = panel_of(&diagram);
        panel_add_panel(&panel, &route, 18);
    }
    panel_add_panel(&panel, &drawing, 18);
    VEC_FREE(extent);
    return panel;
}

static void add_dot(Figure *figure, const Exploration *exploration, size_t net, bool fits) {
    const char *name = exploration->space->search.net->name;
    if (!fits) {
        failure_set(
            &figure->failure, NOWHERE,
            "net `%s` has more markings than --limit allows, and DOT has no simpler picture", name);
        return;
    }
    Diagram diagram = state_diagram(exploration, true);
    Text title = {0};
    text_format(&title, "%s. ", name);
    write_extent(&title, exploration->space);
    diagram_write_dot(&figure->panel.body, &diagram, text_string(&title), net);
    VEC_FREE(title);
    diagram_free(&diagram);
}

void figure_of_states(Figure *figure, const CheckRequest *request, size_t markings_max) {
    for (uint32_t net = 0; net < request->piece->nets.count; net++) {
        if (!request_covers(request, net))
            continue;
        Exploration exploration = explore_net(request, net);
        bool fits = exploration.space->count <= markings_max &&
                    exploration.space->edge_count / EDGES_PER_MARKING_MAX <= markings_max;
        if (figure->as_dot) {
            add_dot(figure, &exploration, net, fits);
        } else {
            Panel panel = states_panel(&exploration, fits, markings_max);
            panel_add_panel(&figure->panel, &panel, figure->panel.body.count > 0 ? 44 : 0);
        }
        exploration_free(&exploration);
    }
}
