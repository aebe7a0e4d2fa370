#include "dsl/models/pnml_writer.h"

#include <inttypes.h>

// Editors need a position for every node. These are set out in rows, in the order of a walk.
enum { NODE_SPACING = 90, NODES_IN_A_ROW = 12 };

typedef struct {
    Text *out;
    const Net *net;
    size_t number; // of the net, which makes its ids unique
    uint32_t *place_cells, *transition_cells;
    size_t arc_count;
} PnmlWriter;

static void write_element(Text *out, const char *name, const char *text) {
    text_format(out, "<%s>", name);
    for (; *text; text++) {
        const char *entity = *text == '<'   ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '&' ? "&amp;"
                                            : NULL;
        text_append(out, entity ? entity : text, entity ? strlen(entity) : 1);
    }
    text_format(out, "</%s>", name);
}

static void write_name(Text *out, const char *name) {
    text_add(out, "<name>");
    write_element(out, "text", name);
    text_add(out, "</name>");
}

static void write_count(Text *out, const char *label, int64_t count) {
    text_format(out, "<%s><text>%" PRId64 "</text></%s>", label, count, label);
}

static void lay_out(PnmlWriter *writer) {
    const Net *net = writer->net;
    uint32_t cells = 0;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        for (uint32_t i = 0; i <= transition->first_arc[ARC_KINDS]; i++) {
            if (i == transition->first_arc[ARC_OUTPUT])
                writer->transition_cells[t] = ++cells;
            if (i < transition->first_arc[ARC_KINDS] &&
                writer->place_cells[transition->arcs[i].place] == 0)
                writer->place_cells[transition->arcs[i].place] = ++cells;
        }
    }
    for (uint32_t p = 0; p < net->place_count; p++)
        if (writer->place_cells[p] == 0)
            writer->place_cells[p] = ++cells;
}

// The leading underscore keeps an id from being mistaken for another node's name.
static void open_node(PnmlWriter *writer, const char *kind, uint32_t index, const char *name,
                      uint32_t cell) {
    uint32_t row = (cell - 1) / NODES_IN_A_ROW, column = (cell - 1) % NODES_IN_A_ROW;
    text_format(writer->out, "      <%s id=\"_%c%zu.%u\">", kind, kind[0], writer->number, index);
    write_name(writer->out, name);
    text_format(writer->out, "<graphics><position x=\"%u\" y=\"%u\"/></graphics>",
                NODE_SPACING * (row % 2 ? NODES_IN_A_ROW - column : column + 1),
                NODE_SPACING * (row + 1));
}

static void write_place(PnmlWriter *writer, uint32_t index) {
    const Place *place = &writer->net->places[index];
    open_node(writer, "place", index, place->name, writer->place_cells[index]);
    if (place->initial_count > 0)
        write_count(writer->out, "initialMarking", place->initial_count);
    if (place->capacity != NO_CAPACITY) {
        text_add(writer->out, "<toolspecific tool=\"petrichor\" version=\"1\">");
        write_count(writer->out, "capacity", place->capacity);
        text_add(writer->out, "</toolspecific>");
    }
    text_add(writer->out, "</place>\n");
}

static void write_arc(PnmlWriter *writer, uint32_t transition, const Arc *arc) {
    static const char *const types[ARC_KINDS] = {
        [ARC_READ] = "read", [ARC_INHIBITOR] = "inhibitor", [ARC_RESET] = "reset"};
    bool outward = arc->kind == ARC_OUTPUT;
    text_format(writer->out,
                "      <arc id=\"_a%zu.%zu\" source=\"_%c%zu.%u\" target=\"_%c%zu.%u\">",
                writer->number, writer->arc_count++, outward ? 't' : 'p', writer->number,
                outward ? transition : arc->place, outward ? 'p' : 't', writer->number,
                outward ? arc->place : transition);
    if (arc->weight != 1 && arc->kind != ARC_RESET)
        write_count(writer->out, "inscription", arc->weight);
    // Tools differ in which of these two they read.
    if (types[arc->kind])
        text_format(writer->out, "<type value=\"%s\"/><arctype><text>%s</text></arctype>",
                    types[arc->kind], types[arc->kind]);
    text_add(writer->out, "</arc>\n");
}

static void write_final_marking(PnmlWriter *writer) {
    text_add(writer->out, "    <finalmarkings><marking>\n");
    for (uint32_t p = 0; p < writer->net->place_count; p++)
        if (writer->net->places[p].final_count > 0)
            text_format(writer->out,
                        "      <place idref=\"_p%zu.%u\"><text>%" PRId64 "</text></place>\n",
                        writer->number, p, writer->net->places[p].final_count);
    text_add(writer->out, "    </marking></finalmarkings>\n");
}

static void write_net(Text *out, const Net *net, size_t number) {
    PnmlWriter writer = {
        out, net, number, NEW(uint32_t, net->place_count), NEW(uint32_t, net->transition_count), 0};
    lay_out(&writer);
    text_format(
        out, "  <net id=\"_n%zu\" type=\"http://www.pnml.org/version-2009/grammar/ptnet\">\n    ",
        number);
    write_name(out, net->name);
    text_format(out, "\n    <page id=\"_page%zu\">\n", number);
    for (uint32_t p = 0; p < net->place_count; p++)
        write_place(&writer, p);
    for (uint32_t t = 0; t < net->transition_count; t++) {
        open_node(&writer, "transition", t, net->transitions[t].name, writer.transition_cells[t]);
        text_add(out, "</transition>\n");
    }
    for (uint32_t t = 0; t < net->transition_count; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_KINDS]; i++)
            if (net->transitions[t].arcs[i].kind != ARC_COUNT)
                write_arc(&writer, t, &net->transitions[t].arcs[i]);
    text_add(out, "    </page>\n");
    if (net->rules.has_final)
        write_final_marking(&writer);
    free(writer.place_cells);
    free(writer.transition_cells);
}

// As character data, which keeps the piece readable and its spans in step with the file.
static void write_origin(Text *out, const char *origin, LoadOptions options) {
    text_add(out, "    <toolspecific tool=\"petrichor\" version=\"1\">");
    for (size_t i = 0; i < options.definition_count; i++)
        write_element(out, "define", options.definitions[i]);
    text_add(out, "<piece><![CDATA[\n");
    origin += strncmp(origin, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (const char *end; (end = strstr(origin, "]]>")); origin = end + 2) {
        text_append(out, origin, (size_t)(end + 2 - origin));
        text_add(out, "]]><![CDATA[");
    }
    text_format(out, "%s]]></piece></toolspecific>\n", origin);
}

bool pnml_write(Text *out, const Piece *piece, const char *origin, LoadOptions options,
                Failure *failure) {
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<pnml xmlns=\"http://www.pnml.org/version-2009/grammar/pnml\">\n");
    for (size_t i = 0; i < piece->nets.count; i++) {
        write_net(out, piece->nets.items[i], i);
        if (i == 0 && origin)
            write_origin(out, origin, options);
        text_add(out, "  </net>\n");
    }
    text_add(out, "</pnml>\n");
    VEC_EACH (byte, *out)
        if ((unsigned char)*byte < ' ' && !strchr("\t\n\r", *byte))
            return failure_set(failure, NOWHERE, "XML cannot hold the control character U+%04X",
                               (unsigned)*byte);
    return true;
}
