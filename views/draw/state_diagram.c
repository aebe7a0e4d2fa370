#include "views/draw/state_diagram.h"

#include "engine/net/marking_text.h"

enum { DOT_RADIUS = 5, PICKED_RADIUS = 8, PLACES_IN_TIP = 24, ROUTE_STEPS_SHOWN = 48 };

static void add_marking_lines(Label *label, Arena *arena, const Marking *marking) {
    Text line = {0};
    for (uint32_t p = 0; p < marking->net->place_count; p++) {
        line.count = 0;
        if (marking->counts[p] > 0 && label->count == LABEL_LINES_MAX - 1)
            text_add(&line, "…");
        else if (marking->counts[p] > 0)
            write_place_tokens(&line, marking, p);
        label_add(label, arena, NOTE_SIZE, text_string(&line));
    }
    label_add(label, arena, NOTE_SIZE, label->count == 0 ? "no tokens" : "");
    VEC_FREE(line);
}

static Node dot_node(const char *name, bool picked) {
    double radius = picked ? PICKED_RADIUS : DOT_RADIUS;
    return (Node){.name = name, .style = "state picked", .round = true, .half = {radius, radius}};
}

static void add_state(Diagram *diagram, Space *space, uint32_t state, bool picked, bool in_words) {
    bool unexplored = state >= space->expanded, dead = !unexplored && space_is_dead(space, state);
    const Marking *marking = space_marking(space, state);
    Text name = {0};
    write_marking(&name, marking, PLACES_IN_TIP);
    bool stuck = dead && !marking_is_final(marking);
    Node node = dot_node(arena_format(&diagram->arena, "%s", text_string(&name)), picked || dead);
    node.style = arena_format(&diagram->arena, "state%s%s%s", picked ? " picked" : "",
                              stuck ? " dead" : "", unexplored ? " unexplored" : "");
    if (in_words) {
        add_marking_lines(&node.inside, &diagram->arena, marking);
        node_fit_label(&node);
    }
    if (state == 0 || (dead && (picked || in_words)))
        label_add(&node.outside, &diagram->arena, NAME_SIZE,
                  stuck  ? "dead"
                  : dead ? "end"
                         : "start");
    VEC_PUSH(diagram->nodes, node);
    VEC_FREE(name);
}

// All the edges between two states are one link.
static Link *link_between(Diagram *diagram, KeySet *known, uint32_t from, uint32_t to) {
    uint32_t ends[2] = {from, to}, number = key_set_add(known, ends, sizeof ends);
    if (number == diagram->links.count)
        VEC_PUSH(diagram->links, (Link){.from = from, .to = to});
    return &diagram->links.items[number];
}

static void add_edges(Diagram *diagram, KeySet *known, const Exploration *exploration,
                      uint32_t state, bool in_words) {
    Space *space = exploration->space;
    Edges edges = space_edges(space, state);
    Text fired = {0};
    for (const Edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        if (edge->label == SILENT)
            continue;
        Link *link = link_between(diagram, known, state, edge->target);
        bool forward = exploration->depths.items[edge->target] > exploration->depths.items[state];
        link->style = forward ? "forward" : in_words ? "back" : "back thin";
        link->head = in_words ? HEAD_ARROW : HEAD_NONE;
        link->faint = !in_words;
        IndexSlice slice = space_fired(space, edge);
        fired.count = 0;
        for (size_t i = 0; in_words && i < slice.count; i++)
            text_format(&fired, "%s%s", i > 0 ? " + " : "",
                        space->search.net->transitions[slice.items[i]].name);
        label_add(&link->label, &diagram->arena, NOTE_SIZE, text_string(&fired));
    }
    VEC_FREE(fired);
}

static void pick_link(Diagram *diagram, Link *link, const Exploration *exploration, size_t step) {
    Text fired = {0};
    write_step(&fired, exploration->space->search.net, &exploration->trace.steps.items[step]);
    *link = (Link){.from = link->from, .to = link->to, .style = "route", .head = HEAD_ARROW};
    label_add(&link->label, &diagram->arena, NAME_SIZE, text_string(&fired));
    VEC_FREE(fired);
}

// The route is drawn last, on top.
static int route_last(const void *left, const void *right) {
    const Link *a = left, *b = right;
    int order = COMPARE(strcmp(a->style, "route") == 0, strcmp(b->style, "route") == 0);
    return order != 0           ? order
           : a->from != b->from ? COMPARE(a->from, b->from)
                                : COMPARE(a->to, b->to);
}

Diagram state_diagram(const Exploration *exploration, bool in_words) {
    Space *space = exploration->space;
    const Indices *path = &exploration->path;
    Diagram diagram = {0};
    bool *picked = NEW(bool, space->count);
    VEC_EACH (state, *path)
        picked[*state] = true;
    for (uint32_t state = 0; state < space->count; state++)
        add_state(&diagram, space, state, picked[state], in_words);
    KeySet known = {0};
    for (uint32_t state = 0; state < space->expanded; state++)
        add_edges(&diagram, &known, exploration, state, in_words);
    for (size_t i = 0; i + 1 < path->count && i < exploration->trace.steps.count; i++)
        pick_link(&diagram, link_between(&diagram, &known, path->items[i], path->items[i + 1]),
                  exploration, i);
    VEC_SORT(diagram.links, route_last);
    key_set_free(&known);
    free(picked);
    return diagram;
}

typedef struct {
    uint32_t state;
    double height; // the mean of those that lead to it
    double parents;
} Rank;

static int by_height(const void *left, const void *right) {
    const Rank *a = left, *b = right;
    return a->height != b->height ? COMPARE(a->height, b->height) : COMPARE(a->state, b->state);
}

// Stacks a column about y = 0. The route's state goes there, with room for labels on either side.
static void stack_column(Diagram *diagram, Rank *ranks, size_t count, uint32_t picked,
                         Point pitch) {
    qsort(ranks, count, sizeof *ranks, by_height);
    size_t others = count - (picked != NO_INDEX), placed = 0, above = (others + 1) / 2;
    for (size_t i = 0; i < count; i++) {
        double row = picked == NO_INDEX ? (double)placed - (double)(count - 1) / 2
                                        : (double)placed - (double)above + (placed >= above);
        double band = picked == NO_INDEX ? 0 : copysign(2 * NAME_SIZE, row);
        bool is_picked = ranks[i].state == picked;
        diagram->nodes.items[ranks[i].state].at =
            (Point){pitch.x, is_picked ? 0 : row * pitch.y + band};
        placed += !is_picked;
    }
}

static Point pitch_of(const Diagram *diagram, const Exploration *exploration, bool in_words) {
    Point node = {0, 0};
    double label = 0, tallest = 1;
    VEC_EACH (each, diagram->nodes)
        node = (Point){fmax(node.x, 2 * each->half.x), fmax(node.y, 2 * each->half.y)};
    VEC_EACH (link, diagram->links)
        label = fmax(label, 2 * link->label.half.x);
    VEC_EACH (level, exploration->levels)
        tallest = fmax(tallest, *level);
    if (in_words)
        return (Point){node.x + label + 44, node.y + 44};
    double spread = fmin(1000 / (double)exploration->levels.count, 170);
    return (Point){fmax(node.x + label + 16, spread), fmin(fmax(460 / tallest, 13), 40)};
}

double state_diagram_lay_out(Diagram *diagram, const Exploration *exploration, bool in_words) {
    const uint32_t *depths = exploration->depths.items;
    Point pitch = pitch_of(diagram, exploration, in_words);
    Rank *ranks = NEW(Rank, diagram->nodes.count);
    for (uint32_t depth = 0, first = 0; depth < exploration->levels.count; depth++) {
        uint32_t count = exploration->levels.items[depth];
        for (uint32_t state = first; state < first + count; state++)
            ranks[state].state = state;
        VEC_EACH (link, diagram->links) {
            Rank *rank = &ranks[link->to];
            if (depths[link->to] == depth && depths[link->from] < depth)
                rank->height +=
                    (diagram->nodes.items[link->from].at.y - rank->height) / ++rank->parents;
        }
        uint32_t picked =
            depth < exploration->path.count ? exploration->path.items[depth] : NO_INDEX;
        stack_column(diagram, ranks + first, count,
                     picked != NO_INDEX && depths[picked] == depth ? picked : NO_INDEX,
                     (Point){depth * pitch.x, pitch.y});
        first += count;
    }
    free(ranks);
    diagram_route(diagram, in_words);
    diagram_place_labels(diagram);
    return pitch.x;
}

static void add_route_steps(Diagram *diagram, const Exploration *exploration) {
    size_t steps = exploration->trace.steps.count, half = ROUTE_STEPS_SHOWN / 2;
    VEC_PUSH(diagram->nodes, dot_node("start", true));
    for (size_t step = 0; step < steps; step++) {
        uint32_t from = (uint32_t)diagram->nodes.count - 1;
        Link link = {.from = from, .to = from + 1};
        pick_link(diagram, &link, exploration, step);
        if (step == half && steps > ROUTE_STEPS_SHOWN + 1) {
            link.label = (Label){0};
            label_add(&link.label, &diagram->arena, NAME_SIZE,
                      arena_format(&diagram->arena, "… %zu more …", steps - ROUTE_STEPS_SHOWN));
            step = steps - half - 1;
        }
        VEC_PUSH(diagram->links, link);
        VEC_PUSH(diagram->nodes,
                 dot_node(arena_format(&diagram->arena, "after step %zu", step + 1), true));
    }
    if (exploration->is_fault && exploration->trace.loop_length == 0)
        VEC_LAST(diagram->nodes).style = "state picked dead";
}

Diagram route_diagram(const Exploration *exploration, double width) {
    enum { ROW_HEIGHT = 58 };
    Diagram diagram = {0};
    add_route_steps(&diagram, exploration);
    double pitch = 0;
    VEC_EACH (link, diagram.links)
        pitch = fmax(pitch, 2 * link->label.half.x + 36);
    size_t columns = (size_t)fmax(2, width / fmax(pitch, 1));
    for (size_t i = 0; i < diagram.nodes.count; i++)
        diagram.nodes.items[i].at = point_in_rows(i, columns, (Point){pitch, ROW_HEIGHT});
    diagram_route(&diagram, false);
    diagram_place_labels(&diagram);
    return diagram;
}
