#include "views/draw/net_diagram.h"

#include "engine/value/colour_set.h"
#include "views/draw/inscription.h"

#include <inttypes.h>

const ArcLook ARC_LOOKS[ARC_KINDS] = {
    [ARC_INPUT] = {"input", NULL, HEAD_ARROW},
    [ARC_READ] = {"read", "read", HEAD_DOT},
    [ARC_INHIBITOR] = {"inhibitor", "inhibitor", HEAD_CIRCLE},
    [ARC_RESET] = {"reset", "reset", HEAD_DOUBLE_ARROW},
    [ARC_COUNT] = {"count", "tokens()", HEAD_NONE},
    [ARC_OUTPUT] = {"output", NULL, HEAD_ARROW},
};

enum { PLACE_RADIUS = 19, STEP_RADIUS = 11, SMALL_PRINT_COLUMNS = 26, DENSE_SURPLUS = 24 };

// Holds the room in which a live page writes a place's colours.
static const char COLOURS_TO_COME[] = "··················";

typedef struct {
    const NetView *view;
    Diagram diagram;
    Text words;
} DiagramBuilder;

// Adds the words gathered so far as a line.
static void add_words(DiagramBuilder *builder, Label *label, int size) {
    Arena *arena = &builder->diagram.arena;
    label_add(label, arena, size,
              text_fitted(arena, text_string(&builder->words), SMALL_PRINT_COLUMNS));
    builder->words.count = 0;
}

static void add_name(DiagramBuilder *builder, Label *label, const Family *family) {
    label_add(label, &builder->diagram.arena, NAME_SIZE, family->name);
    if (family->count > 1)
        text_format(&builder->words, "×%u", family->count);
    add_words(builder, label, NOTE_SIZE);
}

static void show_tokens(DiagramBuilder *builder, Node *node, const PlaceLook *look) {
    if (look->count <= DOTS_MAX) {
        node->dot_count = (uint8_t)look->count;
        memcpy(node->dot_hues, look->hues, sizeof node->dot_hues);
        return;
    }
    text_format(&builder->words, "%" PRId64, look->count);
    add_words(builder, &node->inside, NAME_SIZE);
    node->half.x = node->half.y = fmax(node->half.x, node->inside.half.x + 5);
}

static void describe_place(DiagramBuilder *builder, Node *node, const Family *family,
                           const PlaceLook *look) {
    const Place *place = &builder->view->net->places[family->first];
    node->round = true;
    node->half = (Point){PLACE_RADIUS, PLACE_RADIUS};
    node->style = place_is_open(place) ? "place open" : "place";
    add_name(builder, &node->outside, family);
    if (builder->view->snapshot)
        show_tokens(builder, node, look);
    if (family->count > 1)
        return;
    if (place->colour_set && place->colour_set->name)
        text_format(&builder->words, "%s ", place->colour_set->name);
    if (place->capacity != NO_CAPACITY)
        text_format(&builder->words, "max %" PRId64, place->capacity);
    add_words(builder, &node->outside, NOTE_SIZE);
    if (place->coloured)
        text_add(&builder->words, builder->view->snapshot ? look->colours : COLOURS_TO_COME);
    add_words(builder, &node->outside, NOTE_SIZE);
}

// Whether it is `kick.3.go` and takes from `kick.3`, as `ring` writes them.
static bool is_ring_step(const Net *net, const Transition *transition) {
    ARCS_EACH (arc, transition, ARC_INPUT) {
        const char *place = net->places[arc->place].name;
        if (strchr(place, '.') && strncmp(transition->name, place, strlen(place)) == 0 &&
            strcmp(transition->name + strlen(place), ".go") == 0)
            return true;
    }
    return false;
}

// They share a line with the words so far if that stays short.
static void add_settings(DiagramBuilder *builder, Label *label, const Transition *transition) {
    enum { SHARED_LINE_MAX = 18 };
    Text settings = {0};
    write_settings(&settings, builder->view->piece, transition);
    if (builder->words.count + settings.count > SHARED_LINE_MAX)
        add_words(builder, label, NOTE_SIZE);
    if (settings.count > 0)
        text_format(&builder->words, " %s", text_string(&settings));
    VEC_FREE(settings);
}

static void describe_transition(DiagramBuilder *builder, Node *node, const Family *family,
                                const TransitionLook *look) {
    const NetView *view = builder->view;
    const Transition *transition = &view->net->transitions[family->first];
    bool step = view->short_names && family->count == 1 && is_ring_step(view->net, transition);
    bool sounding = false;
    if (!step)
        add_name(builder, &node->inside, family);
    if (family->count == 1) {
        write_guard(&builder->words, view->piece, transition);
        add_words(builder, &node->inside, NOTE_SIZE);
        write_emit(&builder->words, view->piece, transition);
        sounding = builder->words.count > 0;
        if (!step)
            add_settings(builder, &node->inside, transition);
        add_words(builder, &node->inside, step ? NAME_SIZE : NOTE_SIZE);
    }
    node_fit_label(node);
    if (step)
        node->half = node->inside.count > 0 ? point_add(node->inside.half, (Point){5, 3})
                                            : (Point){5.5, 5.5};
    node->style =
        arena_format(&builder->diagram.arena, "transition%s%s%s", sounding ? " sounding" : "",
                     look->ready ? " ready" : "", look->running ? " running" : "");
}

static size_t shared_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

// A joined transition is named after one of its members, and belongs with that one's places.
static uint32_t part_of(const Net *net, const Family *family) {
    if (family->count > 1 || family->is_place)
        return family->count > 1 ? 0 : net->places[family->first].instance;
    const Transition *transition = &net->transitions[family->first];
    uint32_t part = 0;
    size_t longest = 0;
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++) {
        const Place *place = &net->places[transition->arcs[i].place];
        size_t length = shared_length(place->name, transition->name);
        if (place->instance > 0 &&
            (length > longest || (length == longest && place->instance > part))) {
            longest = length;
            part = place->instance;
        }
    }
    return part;
}

static void add_nodes(DiagramBuilder *builder) {
    const NetView *view = builder->view;
    const Selection *selection = view->selection;
    PlaceLook *places = NEW(PlaceLook, selection->families.count);
    TransitionLook *transitions = NEW(TransitionLook, selection->families.count);
    for (uint32_t p = 0; view->snapshot && p < view->net->place_count; p++) {
        if (selection->of_place[p] == NO_INDEX)
            continue;
        PlaceLook *sum = &places[selection->of_place[p]];
        int64_t before = sum->count;
        *sum = view->snapshot->places[p];
        sum->count = MIN_OF(sum->count + before, TOKENS_MAX);
    }
    for (uint32_t t = 0; view->snapshot && t < view->net->transition_count; t++) {
        if (selection->of_transition[t] == NO_INDEX)
            continue;
        transitions[selection->of_transition[t]].ready |= view->snapshot->transitions[t].ready;
        transitions[selection->of_transition[t]].running |= view->snapshot->transitions[t].running;
    }
    for (size_t i = 0; i < selection->families.count; i++) {
        const Family *family = &selection->families.items[i];
        Node node = {.name = arena_format(&builder->diagram.arena, "%s", family->name),
                     .part = part_of(view->net, family)};
        if (family->is_place)
            describe_place(builder, &node, family, &places[i]);
        else
            describe_transition(builder, &node, family, &transitions[i]);
        VEC_PUSH(builder->diagram.nodes, node);
    }
    free(transitions);
    free(places);
}

// Arcs of one kind between the same two nodes are one link, with a line of its label for each.
static void add_link(DiagramBuilder *builder, KeySet *known, uint32_t index, const Arc *arc) {
    const NetView *view = builder->view;
    const Selection *selection = view->selection;
    uint32_t place = selection->of_place[arc->place], transition = selection->of_transition[index];
    if (place == NO_INDEX || transition == NO_INDEX)
        return;
    uint32_t key[3] = {place, transition, arc->kind};
    uint32_t number = key_set_add(known, key, sizeof key);
    bool gives = arc->kind == ARC_OUTPUT;
    if (number == builder->diagram.links.count)
        VEC_PUSH(builder->diagram.links, (Link){.from = gives ? transition : place,
                                                .to = gives ? place : transition,
                                                .style = ARC_LOOKS[arc->kind].style,
                                                .head = ARC_LOOKS[arc->kind].head});
    if (selection->families.items[place].count > 1 ||
        selection->families.items[transition].count > 1)
        return;
    Label *label = &builder->diagram.links.items[number].label;
    if (label->count == LABEL_LINES_MAX - 1)
        text_add(&builder->words, "…");
    else
        write_arc_inscription(&builder->words, view->piece, &view->net->transitions[index], arc);
    add_words(builder, label, arc->colour ? NOTE_SIZE : NAME_SIZE);
}

// The length of `kick.` if every name starts with that; else 0.
static size_t shared_prefix(const Diagram *diagram, const DiagramComponent *component) {
    const char *first = diagram->nodes.items[component->nodes.items[0]].name;
    const char *dot = strrchr(first, '.');
    size_t length = dot ? (size_t)(dot + 1 - first) : 0;
    VEC_EACH (node, component->nodes)
        if (strncmp(diagram->nodes.items[*node].name, first, length) != 0)
            return 0;
    return length;
}

static void shorten_ring(Diagram *diagram, DiagramComponent *component) {
    size_t prefix =
        component->is_cycle && component->nodes.count > 2 ? shared_prefix(diagram, component) : 0;
    if (prefix == 0)
        return;
    const char *first = diagram->nodes.items[component->nodes.items[0]].name;
    label_add(&component->title, &diagram->arena, TITLE_SIZE,
              arena_format(&diagram->arena, "%.*s", (int)prefix - 1, first));
    VEC_EACH (index, component->nodes) {
        Node *node = &diagram->nodes.items[*index];
        if (node->outside.count != 1 || node->inside.count > 0)
            continue;
        node->half = (Point){STEP_RADIUS, STEP_RADIUS};
        node->outside = (Label){0};
        label_add(&node->outside, &diagram->arena, NOTE_SIZE, node->name + prefix);
    }
}

Diagram net_diagram(const NetView *view) {
    DiagramBuilder builder = {.view = view};
    add_nodes(&builder);
    KeySet known = {0};
    for (uint32_t t = 0; t < view->net->transition_count; t++)
        for (uint32_t i = 0; i < view->net->transitions[t].first_arc[ARC_KINDS]; i++)
            add_link(&builder, &known, t, &view->net->transitions[t].arcs[i]);
    builder.diagram.is_dense =
        builder.diagram.links.count > 2 * builder.diagram.nodes.count + DENSE_SURPLUS;
    const Node *nodes = builder.diagram.nodes.items;
    VEC_EACH (link, builder.diagram.links)
        link->joins_parts = nodes[link->from].part && nodes[link->to].part &&
                            nodes[link->from].part != nodes[link->to].part;
    diagram_find_components(&builder.diagram);
    for (size_t i = 0; view->short_names && i < builder.diagram.components.count; i++)
        shorten_ring(&builder.diagram, &builder.diagram.components.items[i]);
    key_set_free(&known);
    VEC_FREE(builder.words);
    return builder.diagram;
}

void write_selection_note(Text *out, const NetView *view) {
    const Selection *selection = view->selection;
    if (!selection->folded)
        return;
    size_t shown = 0;
    VEC_EACH (family, selection->families)
        shown += family->count;
    text_format(out, "%u places and %u transitions, with their arcs, are too many to draw.",
                view->net->place_count, view->net->transition_count);
    if (selection->partial)
        text_format(out, " These are the %zu nearest the first marked place.", shown);
    if (shown > selection->families.count)
        text_add(out, " Those whose names differ only in their numbers are drawn as one, with all "
                      "their tokens.");
}
