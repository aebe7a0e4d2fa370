#include "models/pnml/pnml.h"

#include "models/pnml/symmetric.h"
#include "models/typed_net.h"

const Xml *pnml_our_annex(const Xml *element) {
    XML_EACH(child, element) {
        if (xml_is(child, "toolspecific") && is_one_of(xml_attribute(child, "tool"), "petrichor"))
            return child;
    }
    return NULL;
}

// PIPE writes "Default,3" for 3, and goes on in pairs when a net has tokens of several colours.
static bool read_pairs(ModelLoader *loader, const Xml *label, const char *what, int64_t *count) {
    char *rest = arena_format(&loader->scratch, "%s", pnml_label(label));
    *count = 0;
    for (char *colour; (colour = strsep(&rest, ","));) {
        const char *digits = strsep(&rest, ",");
        int64_t number = 0;
        if (!model_read_integer(loader, digits ? digits : colour, label->at, what, 0, WEIGHT_MAX,
                                &number))
            return false;
        if (!digits || is_one_of(colour, "Default"))
            *count = number;
        else if (number > 0)
            return model_refuse(loader, label->at,
                                "PIPE's coloured tokens, such as `%s`, are not supported", colour);
    }
    return true;
}

static int64_t read_count(ModelLoader *loader, const Xml *label, const char *what, int64_t absent) {
    const char *text = pnml_label(label);
    int64_t count = absent;
    if (strchr(text, ',') && !strchr("0123456789,", text[0]))
        read_pairs(loader, label, what, &count);
    else if (*text)
        model_read_integer(loader, text, label->at, what, 0, WEIGHT_MAX, &count);
    else if (xml_child(label, "structure"))
        model_refuse(loader, label->at, "%s must be given as <text>", what);
    return count;
}

// Some tools say in an attribute what the standard says in a label, and then mean more by it.
static void refuse_attribute(ModelLoader *loader, const Xml *element, const char *name) {
    if (*xml_attribute(element, name))
        model_refuse(loader, element->at, "the attribute `%s` of <%s> is not supported", name,
                     element->name);
}

static void set_final_count(PnmlGraph *graph, uint32_t place, int64_t count) {
    builder_edit_place(graph->builder, place)->final_count += count;
    builder_rules(graph->builder)->has_final |= count > 0;
}

static void read_place(PnmlGraph *graph, uint32_t index) {
    ModelLoader *loader = graph->loader;
    const Xml *element = graph->places.items[index];
    pnml_refuse_other_labels(loader, element, "initialMarking finalMarking capacity tagged");
    const Xml *tagged = xml_child(element, "tagged");
    if (tagged && !is_one_of(pnml_label(tagged), "false"))
        model_refuse(loader, tagged->at, "PIPE's tagged tokens are not supported");
    refuse_attribute(loader, element, "initialMarking");
    int64_t tokens = read_count(loader, xml_child(element, "initialMarking"), "a marking", 0);
    builder_add_tokens(graph->builder, index, BLACK, tokens);
    set_final_count(graph, index,
                    read_count(loader, xml_child(element, "finalMarking"), "a marking", 0));
    // To editors, a capacity of 0 is none.
    int64_t capacity = read_count(loader, xml_child(element, "capacity"), "a capacity", 0);
    capacity = read_count(loader, xml_child(pnml_our_annex(element), "capacity"), "a capacity",
                          capacity > 0 ? capacity : NO_CAPACITY);
    builder_edit_place(graph->builder, index)->capacity = capacity;
    if (tokens > capacity)
        model_refuse(loader, element->at, "this place starts with more tokens than its capacity");
}

static void check_transitions(PnmlGraph *graph) {
    ModelLoader *loader = graph->loader;
    const Xml *rated = NULL, *ranked = NULL;
    VEC_EACH (each, graph->transitions) {
        pnml_refuse_other_labels(loader, *each,
                                 "orientation rate timed infiniteServer priority tagged");
        const Xml *priority = xml_child(*each, "priority");
        if (priority && ranked && strcmp(pnml_label(priority), pnml_label(ranked)) != 0)
            model_refuse(loader, priority->at, "priorities in PNML are not supported");
        ranked = ranked ? ranked : priority;
        if (!rated && is_one_of(pnml_label(xml_child(*each, "timed")), "true"))
            rated = xml_child(*each, "timed");
        XML_EACH(child, *each) {
            if (xml_is(child, "toolspecific") &&
                is_one_of(pnml_label(xml_child(child, "type")), "xor"))
                model_refuse(loader, child->at, "XOR transitions are not supported");
        }
    }
    if (rated)
        diagnose(loader->diagnostics, SEVERITY_WARNING, rated->at,
                 "firing rates are left out: timed and immediate transitions are read alike");
}

static void read_arc(PnmlGraph *graph, const PnmlArc *arc) {
    ModelLoader *loader = graph->loader;
    const Xml *element = arc->element;
    pnml_refuse_other_labels(loader, element,
                             "inscription type arctype inhibitor reset arcpath tagged");
    refuse_attribute(loader, element, "inscription");
    refuse_attribute(loader, element, "weight");
    int64_t weight = read_count(loader, xml_child(element, "inscription"), "an arc's weight", 1);
    if (weight == 0 && arc->kind == ARC_INHIBITOR)
        model_refuse(loader, element->at, "an inhibitor arc's weight must be at least 1");
    if (weight > 0 || arc->kind == ARC_RESET)
        builder_add_arc(graph->builder, arc->transition,
                        (Arc){.kind = arc->kind,
                              .place = arc->place,
                              .weight = arc->kind == ARC_RESET ? 1 : weight,
                              .at = element->at});
}

static void read_final_marking(PnmlGraph *graph) {
    const Xml *marking = xml_first(xml_child(graph->net, "finalmarkings"));
    if (marking && marking->next)
        model_refuse(graph->loader, marking->next->at, "only one final marking is supported");
    XML_EACH(entry, marking) {
        const char *id = xml_attribute(entry, "idref");
        uint32_t place = pnml_find_place(graph, id);
        if (place == NO_INDEX)
            model_refuse(graph->loader, entry->at, "the final marking's `%s` is no place", id);
        else
            set_final_count(graph, place, read_count(graph->loader, entry, "a marking", 1));
    }
}

static void read_black_net(PnmlGraph *graph) {
    for (uint32_t place = 0; place < graph->places.count; place++)
        read_place(graph, place);
    check_transitions(graph);
    VEC_EACH (arc, graph->arcs)
        read_arc(graph, arc);
}

// TAPAAL saves its own files under <pnml> too.
static bool is_tapaal_project(const Xml *root) {
    return xml_child(root, "feature") || xml_child(root, "k-bound") ||
           *xml_attribute(xml_child(root, "net"), "active");
}

void pnml_read(ModelLoader *loader, const Xml *root) {
    if (is_tapaal_project(root)) {
        model_refuse(loader, root->at,
                     "this is TAPAAL's own .tapn format; export the net from TAPAAL as PNML, with "
                     "File > Export > PNML");
        return;
    }
    pnml_refuse_other_labels(loader, root, "net");
    XML_EACH(net, root) {
        if (!xml_is(net, "net"))
            continue;
        PnmlGraph graph = pnml_graph_read(loader, net);
        if (pnml_is_symmetric(&graph))
            symmetric_read(&graph);
        else
            read_black_net(&graph);
        read_final_marking(&graph);
        finish_net(loader, graph.builder);
        pnml_graph_free(&graph);
    }
    if (loader->piece->nets.count == 0)
        model_refuse(loader, root->at, "this PNML file holds no <net>");
}
