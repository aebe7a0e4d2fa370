#include "dsl/models/embedded.h"

#include "dsl/load.h"
#include "engine/net/binding.h"
#include "models/pnml/pnml.h"

#include <stdio.h>

void origin_free(Origin *origin) {
    VEC_FREE(origin->text);
    piece_free(origin->edited);
    origin->edited = NULL;
}

bool net_is_place_transition(const Net *net) {
    if (net_has_precedence(net))
        return false;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        if (transition->settings.guard)
            return false;
        for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++)
            if (transition->arcs[i].colour)
                return false;
    }
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].coloured)
            return false;
    return true;
}

static bool same_places(const Net *drawn, const Net *written, uint32_t *twins) {
    for (uint32_t p = 0; p < drawn->place_count; p++) {
        const Place *place = &drawn->places[p];
        if ((twins[p] = net_find_place(written, place->name)) == NO_INDEX)
            return false;
        const Place *twin = &written->places[twins[p]];
        if (place->initial_count != twin->initial_count || place->capacity != twin->capacity ||
            place->final_count != twin->final_count)
            return false;
    }
    return true;
}

// Colours split arcs that PNML merges, so the weights on each place are compared merged. `balance`
// is all zeros before, and after a match.
static bool same_arcs(const Transition *drawn, const Transition *written, ArcKind kind,
                      const uint32_t *twins, int64_t *balance) {
    ARCS_EACH (arc, written, kind) {
        int64_t *weight = &balance[arc->place];
        if (kind == ARC_RESET)
            *weight = 1;
        else if (kind == ARC_INHIBITOR && *weight > 0)
            *weight = MIN_OF(*weight, arc->weight);
        else
            *weight += arc->weight;
    }
    ARCS_EACH (arc, drawn, kind)
        if ((balance[twins[arc->place]] -= arc->weight) != 0)
            return false;
    ARCS_EACH (arc, written, kind)
        if (balance[arc->place] != 0)
            return false;
    return true;
}

static bool same_net(const Net *drawn, const Net *written) {
    uint32_t *twins = NEW(uint32_t, drawn->place_count);
    int64_t *balance = NEW(int64_t, written->place_count);
    bool same = drawn->place_count == written->place_count &&
                drawn->transition_count == written->transition_count &&
                same_places(drawn, written, twins);
    for (uint32_t t = 0; same && t < drawn->transition_count; t++) {
        uint32_t twin = net_find_transition(written, drawn->transitions[t].name);
        same = twin != NO_INDEX;
        for (ArcKind kind = 0; same && kind < ARC_KINDS; kind++)
            same =
                kind == ARC_COUNT || same_arcs(&drawn->transitions[t], &written->transitions[twin],
                                               kind, twins, balance);
    }
    free(twins);
    free(balance);
    return same;
}

static bool same_nets(const Piece *drawn, const Piece *written) {
    bool same = drawn->nets.count == written->nets.count;
    for (size_t i = 0; same && i < drawn->nets.count; i++)
        same = same_net(drawn->nets.items[i], written->nets.items[i]);
    return same;
}

// Blanks stand in for the XML before the piece, so that its spans point into the file.
static Piece *load_embedded(ModelLoader *loader, const Xml *annex, Text *text) {
    const Xml *source = xml_child(annex, "piece");
    VEC(const char *) definitions = {0};
    XML_EACH(child, annex) {
        if (!xml_is(child, "define"))
            continue;
        VEC_PUSH(definitions, child->text);
        text_format(text, "// Converted with -D %s\n",
                    one_line(child->text, ' ', &loader->scratch));
    }
    text_format(text, "%s\n", source->text);
    size_t length = strlen(source->text);
    char *padded = arena_take(&loader->scratch, source->text_offset + length + sizeof "\n");
    memset(padded, ' ', source->text_offset);
    snprintf(padded + source->text_offset, length + sizeof "\n", "%s\n", source->text);
    LoadOptions options = {.definitions = definitions.items, .definition_count = definitions.count};
    Diagnostics diagnostics = {0};
    Piece *piece = load_piece(padded, strlen(padded), options, &diagnostics);
    VEC_EACH (each, diagnostics.list)
        if (each->severity == SEVERITY_ERROR)
            model_refuse(loader, each->at, "in the piece that this file carries: %s",
                         each->message);
    diagnostics_free(&diagnostics);
    VEC_FREE(definitions);
    return piece;
}

void embedded_restore(ModelLoader *loader, const Xml *root, Origin *origin) {
    const Xml *annex = pnml_our_annex(xml_child(root, "net"));
    Piece *written = xml_child(annex, "piece") ? load_embedded(loader, annex, &origin->text) : NULL;
    if (!written)
        return;
    if (same_nets(loader->piece, written)) {
        piece_free(loader->piece);
        loader->piece = written;
        return;
    }
    origin->edited = written;
    size_t coloured = 0;
    VEC_EACH (net, written->nets)
        coloured += !net_is_place_transition(*net);
    if (coloured > 0)
        model_refuse(loader, annex->at,
                     "the net was edited after it was converted, so the colours, guards and "
                     "inputs kept here no longer fit it; delete this element to do without them");
    else
        diagnose(loader->diagnostics, SEVERITY_WARNING, annex->at,
                 "the net was edited after it was converted, so the `let`, `play` and `!check` "
                 "lines kept here are not used");
}
