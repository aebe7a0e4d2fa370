#include "views/live/drawings.h"

#include "live/json_text.h"
#include "views/draw/layout.h"
#include "views/draw/net_diagram.h"
#include "views/draw/signal_places.h"

#include <inttypes.h>

// More would not be legible on one screen. A crowd of large nets shares the nodes out.
enum { NETS_MAX = 24, NODES_MAX = 600, NODES_IN_A_NET_MAX = 300, NODES_IN_A_NET_LEAST = 60 };

static void write_text(Text *out, const char *key, const char *text) {
    text_format(out, "\"%s\":", key);
    write_json_string(out, text);
    text_add(out, ",");
}

static void write_box(Text *out, Box box) {
    text_format(out, "\"box\":{\"x\":%.1f,\"y\":%.1f,\"width\":%.1f,\"height\":%.1f}", box.left,
                box.top, box_size(box).x, box_size(box).y);
}

// Ends a list or an object, each of whose members has a comma after it.
static void close_with(Text *out, const char *ending) {
    out->count -= VEC_LAST(*out) == ',';
    text_add(out, ending);
}

static void write_nodes(Text *out, const NetView *view, const Diagram *diagram) {
    const Net *net = view->net;
    text_add(out, "\"nodes\":[");
    for (size_t i = 0; i < diagram->nodes.count; i++) {
        const Family *family = &view->selection->families.items[i];
        uint32_t first = family->first;
        text_add(out, "{");
        write_text(out, "name",
                   family->is_place ? net->places[first].name : net->transitions[first].name);
        if (family->is_place && family->count == 1 && net->places[first].coloured)
            text_add(out, "\"coloured\":true,");
        if (!family->is_place && net->rules.timing == TIMING_TIMED &&
            net->transitions[first].settings.duration)
            text_add(out, "\"lasts\":true,");
        write_box(out, node_box(&diagram->nodes.items[i]));
        text_add(out, "},");
    }
    close_with(out, "],");
}

static void write_members(Text *out, const char *key, const KeySet *names, const uint32_t *nodes) {
    text_format(out, "\"%s\":[", key);
    for (size_t i = 0; i < names->keys.count; i++) {
        if (nodes[i] == NO_INDEX)
            continue;
        text_add(out, "[");
        write_json_string(out, names->keys.items[i].bytes);
        text_format(out, ",%" PRIu32 "],", nodes[i]);
    }
    close_with(out, "],");
}

static void write_net(Text *out, const NetView *view, const Diagram *diagram) {
    Text note = {0}, svg = {0};
    write_selection_note(&note, view);
    diagram_write_svg(&svg, diagram);
    text_add(out, "{");
    write_text(out, "name", view->net->name);
    write_text(out, "note", text_string(&note));
    write_text(out, "svg", text_string(&svg));
    write_nodes(out, view, diagram);
    write_members(out, "places", &view->net->place_names, view->selection->of_place);
    write_members(out, "transitions", &view->net->transition_names, view->selection->of_transition);
    write_box(out, diagram->nodes.count > 0 ? diagram_bounds(diagram) : (Box){0});
    text_add(out, "},");
    VEC_FREE(note);
    VEC_FREE(svg);
}

static const Diagram *diagram_before(const Drawings *drawings, const Net *net) {
    static const Diagram NOTHING = {0};
    VEC_EACH (drawing, drawings->nets)
        if (strcmp(drawing->net, net->name) == 0)
            return &drawing->diagram;
    return &NOTHING;
}

static size_t nodes_of(const Net *net) {
    return MIN_OF((size_t)net->place_count + net->transition_count, NODES_IN_A_NET_MAX);
}

static size_t nodes_allowed(const Piece *piece, size_t shown, const Net *net) {
    size_t total = 1;
    for (size_t n = 0; n < shown; n++)
        total += nodes_of(piece->nets.items[n]);
    return MIN_OF(MAX_OF(nodes_of(net) * NODES_MAX / total, NODES_IN_A_NET_LEAST),
                  NODES_IN_A_NET_MAX);
}

static NetDrawing draw_net(Text *out, const Drawings *before, const Piece *piece, const Net *net,
                           size_t nodes_max, const SpringLayout *springs) {
    Selection selection = selection_of(net, nodes_max);
    NetView view = {piece, net, &selection, NULL, true};
    NetDrawing drawing = {.diagram = net_diagram(&view)};
    drawing.diagram.settle = springs->settle;
    drawing.diagram.settle_context = springs->context;
    diagram_lay_out_again(&drawing.diagram, diagram_before(before, net), springs->failure);
    drawing.net = arena_format(&drawing.diagram.arena, "%s", net->name);
    write_net(out, &view, &drawing.diagram);
    selection_free(&selection);
    return drawing;
}

static void write_signals(Text *out, const Piece *piece) {
    SignalPlaces signals = signal_places(piece);
    text_add(out, "\"signals\":[");
    VEC_EACH (signal, signals) {
        const Net *net = piece->nets.items[signal->net];
        text_add(out, "{");
        write_text(out, "net", net->name);
        write_text(out, "place", net->places[signal->place].name);
        close_with(out, "},");
    }
    close_with(out, "],");
    VEC_FREE(signals);
}

void drawings_update(Drawings *drawings, const Version *version, const SpringLayout *springs) {
    if (drawings->version >= version->number)
        return;
    const Piece *piece = version->source.piece;
    size_t shown = MIN_OF(piece->nets.count, NETS_MAX);
    Drawings next = {.version = version->number};
    Text *out = &next.json;
    text_format(out, "{\"version\":%" PRIu64 ",\"netsLeftOut\":%zu,", next.version,
                piece->nets.count - shown);
    write_text(out, "name", path_name(version->source.name));
    write_signals(out, piece);
    text_add(out, "\"nets\":[");
    for (size_t n = 0; n < shown; n++) {
        const Net *net = piece->nets.items[n];
        VEC_PUSH(next.nets,
                 draw_net(out, drawings, piece, net, nodes_allowed(piece, shown, net), springs));
    }
    close_with(out, "],");
    write_text(out, "trouble", springs->failure->message);
    text_add(out, "\"checks\":[");
    VEC_EACH (check, piece->checks) {
        text_add(out, "{");
        write_text(out, "net", piece->nets.items[check->net]->name);
        write_text(out, "text", check->text);
        close_with(out, "},");
    }
    close_with(out, "]}");
    drawings_free(drawings);
    *drawings = next;
}

void drawings_free(Drawings *drawings) {
    VEC_EACH (drawing, drawings->nets)
        diagram_free(&drawing->diagram);
    VEC_FREE(drawings->nets);
    VEC_FREE(drawings->json);
}
