#include "dsl/models/petri_writer.h"

#include "dsl/syntax/names.h"

#include <inttypes.h>

static void write_name(Text *out, const char *name) {
    const char *quote = name_is_plain(name) ? "" : "'";
    text_add(out, quote);
    for (; *name; name++) {
        const char *special = strchr("'\\\n\r\t", *name);
        if (special)
            text_format(out, "\\%c",
                        *name == '\n'   ? 'n'
                        : *name == '\r' ? 'r'
                        : *name == '\t' ? 't'
                                        : *name);
        else
            text_append(out, name, 1);
    }
    text_add(out, quote);
}

// A net's name is also a value's, so it cannot be quoted.
static void write_header(Text *out, const char *name, KeySet *taken) {
    Text word = {0};
    text_add(&word, starts_name(name) ? "" : "net_");
    for (size_t length; *name; name += length > 0 ? length : character_length(name)) {
        length = word_length(name);
        text_append(&word, length > 0 ? name : "_", MAX_OF(length, 1));
    }
    while (!name_is_identifier(word.items) ||
           key_set_find(taken, word.items, word.count) != NO_INDEX)
        text_add(&word, "_");
    key_set_add(taken, word.items, word.count);
    text_format(out, "#petri %s\n", word.items);
    VEC_FREE(word);
}

static void write_term(Text *out, const char *mark, int64_t weight, const char *name, bool *first) {
    text_format(out, "%s%s", *first ? "" : " + ", mark);
    if (weight != 1)
        text_format(out, "%" PRId64 "*", weight);
    write_name(out, name);
    *first = false;
}

static void write_rules(Text *out, const Net *net, const Net *former) {
    static const char *const timings[] = {"step", "event", "timed"};
    static const char *const conflicts[] = {"priority", "order", "round-robin", "random"};
    if (former)
        text_format(out, "!timing %s\n!grid %s\n!conflict %s\n!seed %" PRId64 "\n",
                    timings[former->rules.timing], rat_text(former->rules.grid).text,
                    conflicts[former->rules.conflict], former->rules.seed);
    else
        text_add(out, "!grid 1/8\n!conflict round-robin\n");
    if (!net->rules.has_final)
        return;
    bool first = true;
    text_add(out, "!final ");
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].final_count > 0)
            write_term(out, "", net->places[p].final_count, net->places[p].name, &first);
    text_add(out, "\n");
}

static void write_setting(Text *out, const char *key, const Expr *expr, const Piece *former) {
    if (!expr)
        return;
    text_format(out, " %s(", key);
    if (expr->kind == EXPR_CONSTANT)
        value_write(out, expr->constant);
    else
        text_append(out, former->text + expr->at.offset, expr->at.length);
    text_add(out, ")");
}

static void write_settings(Text *out, const Settings *settings, const Piece *former) {
    write_setting(out, "@", settings->duration, former);
    write_setting(out, "delay=", settings->delay, former);
    write_setting(out, "w=", settings->weight, former);
    if (settings->priority != 0)
        text_format(out, " pri=%" PRId64, settings->priority);
    text_add(out, settings->overlap ? " overlap" : "");
    write_setting(out, ": ", settings->emit, former);
}

// Three octaves of a minor pentatonic scale, in which any notes may sound together.
static unsigned note_for(uint32_t transition) {
    static const unsigned degrees[] = {0, 3, 5, 7, 10};
    return 48 + 12 * (transition / 5 % 3) + degrees[transition % 5];
}

static void write_arcs(Text *out, const Net *net, const Transition *transition, ArcKind from,
                       ArcKind to) {
    static const char *const marks[ARC_KINDS] = {
        [ARC_INPUT] = "", [ARC_READ] = "&", [ARC_INHIBITOR] = "~", [ARC_RESET] = "*", "", ""};
    bool first = true;
    for (ArcKind kind = from; kind <= to; kind++)
        ARCS_EACH (arc, transition, kind)
            write_term(out, marks[kind], arc->weight, net->places[arc->place].name, &first);
}

static void write_net(Text *out, const Net *net, const Net *former, const Piece *former_piece) {
    write_rules(out, net, former);
    for (uint32_t p = 0; p < net->place_count; p++) {
        write_name(out, net->places[p].name);
        text_format(out, " : %" PRId64, net->places[p].initial_count);
        if (net->places[p].capacity != NO_CAPACITY)
            text_format(out, " ^%" PRId64, net->places[p].capacity);
        text_add(out, "\n");
    }
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        write_arcs(out, net, transition, ARC_INPUT, ARC_RESET);
        text_add(out, transition->first_arc[ARC_OUTPUT] > 0 ? " -[ " : "-[ ");
        write_name(out, transition->name);
        uint32_t twin = former ? net_find_transition(former, transition->name) : NO_INDEX;
        if (twin != NO_INDEX)
            write_settings(out, &former->transitions[twin].settings, former_piece);
        else if (!former)
            text_format(out, " : #%u", note_for(t));
        text_add(out, arc_count(transition, ARC_OUTPUT) > 0 ? " ]-> " : " ]->");
        write_arcs(out, net, transition, ARC_OUTPUT, ARC_OUTPUT);
        text_add(out, "\n");
    }
}

static void write_as_comment(Text *out, const char *text) {
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        text_format(out, "//%s%.*s\n", length > 0 ? " " : "", (int)length, text);
    }
}

void petri_write(Text *out, const Piece *piece, const Origin *origin) {
    const Piece *former = origin->edited;
    KeySet names = {0};
    if (former)
        text_format(out, "!cps %s\n", rat_text(former->cps).text);
    else
        text_add(out, "// The notes, the grid and the policy were added so that the net can be "
                      "heard.\n");
    for (size_t i = 0; i < piece->nets.count; i++) {
        text_add(out, "\n");
        write_header(out, piece->nets.items[i]->name, &names);
        write_net(out, piece->nets.items[i],
                  former && i < former->nets.count ? former->nets.items[i] : NULL, former);
    }
    if (former) {
        text_add(out, "\n// The piece before its nets were edited:\n");
        write_as_comment(out, text_string(&origin->text));
    }
    key_set_free(&names);
}
