#include "models/pnml/pnml_graph.h"

typedef struct PnmlNode {
    const Xml *element;
    const char *label;
    uint32_t index; // in the builder; NO_INDEX for a reference, or a transition that a page refines
    bool refined;
} PnmlNode;

const char *pnml_label(const Xml *label) {
    XML_EACH(child, label) {
        if (xml_is_one_of(child, "text value"))
            return child->text;
    }
    return *xml_text(label) ? label->text : xml_attribute(label, "value");
}

void pnml_refuse_other_labels(ModelLoader *loader, const Xml *element, const char *known) {
    XML_EACH(child, element) {
        if (!xml_is_one_of(child, known) &&
            !xml_is_one_of(child, "name toolspecific description comment documentation"))
            model_refuse(loader, child->at, "<%s> in <%s> is not supported", child->name,
                         element->name);
    }
}

static PnmlNode *find_node(const PnmlGraph *graph, const char *id) {
    uint32_t index = key_set_find(&graph->ids, id, strlen(id));
    return index == NO_INDEX ? NULL : &graph->nodes.items[index];
}

// A subprocess repeats the places around the transition that it refines.
static void add_node(PnmlGraph *graph, const Xml *element, bool in_subprocess) {
    const char *id = xml_attribute(element, "id");
    const PnmlNode *earlier = find_node(graph, id);
    if (!*id) {
        model_refuse(graph->loader, element->at, "this <%s> has no id", element->name);
    } else if (!earlier) {
        const char *label = pnml_label(xml_child(element, "name"));
        key_set_add(&graph->ids, id, strlen(id));
        VEC_PUSH(graph->nodes, (PnmlNode){element, one_line(label, ' ', &graph->loader->scratch),
                                          NO_INDEX, false});
    } else if (!in_subprocess || !xml_is(element, "place") || !xml_is(earlier->element, "place")) {
        model_refuse(graph->loader, element->at, "two nodes have the id `%s`", id);
    }
}

static void gather(PnmlGraph *graph, const Xml *page, XmlList *arcs, bool in_subprocess) {
    pnml_refuse_other_labels(graph->loader, page,
                             "place transition referencePlace referenceTransition arc page net "
                             "declaration finalmarkings token tokenclass labels definition "
                             "stategroup");
    XML_EACH(child, page) {
        if (xml_is(child, "arc"))
            VEC_PUSH(*arcs, child);
        else if (xml_is_one_of(child, "place transition referencePlace referenceTransition"))
            add_node(graph, child, in_subprocess);
        else if (xml_is(child, "declaration"))
            VEC_PUSH(graph->declarations, child);
    }
    XML_EACH(child, page) {
        if (xml_is(child, "net")) {
            PnmlNode *refined = find_node(graph, xml_attribute(page, "id"));
            if (refined && xml_is(refined->element, "transition"))
                refined->refined = true;
            else
                model_refuse(graph->loader, child->at, "this inner <net> refines no transition");
        }
        if (xml_is_one_of(child, "page net"))
            gather(graph, child, arcs, in_subprocess || xml_is(child, "net"));
    }
}

// Clears each label that cannot serve as a name: one that is repeated, or is another node's id.
// Only where an editor's labels name every node may they overrule the ids that its user never saw.
static void drop_unfit_labels(PnmlGraph *graph) {
    KeySet labels = {0};
    Indices uses = {0};
    bool labels_suffice = !strstr(xml_attribute(graph->net, "type"), "grammar/ptnet");
    VEC_EACH (node, graph->nodes) {
        uint32_t label = key_set_add(&labels, node->label, strlen(node->label));
        if (label == uses.count)
            VEC_PUSH(uses, 0);
        labels_suffice &= uses.items[label]++ == 0 && *node->label;
    }
    VEC_EACH (node, graph->nodes)
        if (!labels_suffice &&
            (find_node(graph, node->label) ||
             uses.items[key_set_find(&labels, node->label, strlen(node->label))] > 1))
            node->label = "";
    key_set_free(&labels);
    VEC_FREE(uses);
}

static void build_nodes(PnmlGraph *graph) {
    drop_unfit_labels(graph);
    VEC_EACH (node, graph->nodes) {
        const Xml *element = node->element;
        const char *name = *node->label ? node->label : xml_attribute(element, "id");
        if (xml_is(element, "place")) {
            node->index = builder_place(graph->builder, name, element->at);
            VEC_PUSH(graph->places, element);
        } else if (xml_is(element, "transition") && !node->refined) {
            node->index = builder_transition(graph->builder, name, element->at);
            VEC_PUSH(graph->transitions, element);
        }
        if (*node->label && node->index != NO_INDEX)
            builder_set_alias(graph->builder, xml_is(element, "place"), node->index,
                              xml_attribute(element, "id"));
    }
}

// Longer than any chain of pages; a circle of references meets it.
enum { REFERENCE_CHAIN_MAX = XML_DEPTH_MAX };

static const PnmlNode *follow(const PnmlGraph *graph, const char *id) {
    const PnmlNode *node = find_node(graph, id);
    for (int steps = 0; node && steps < REFERENCE_CHAIN_MAX; steps++) {
        if (node->index != NO_INDEX || node->refined)
            return node;
        node = find_node(graph, xml_attribute(node->element, "ref"));
    }
    return NULL;
}

uint32_t pnml_find_place(const PnmlGraph *graph, const char *id) {
    const PnmlNode *node = follow(graph, id);
    return node && xml_is(node->element, "place") ? node->index : NO_INDEX;
}

// The first kind other than the ordinary one that the arc is given, in any editor's spelling.
static const char *kind_word(const Xml *arc) {
    const char *word = xml_attribute(arc, "type");
    for (const Xml *child = arc->first;; child = child->next) {
        if (*word && !is_one_of(word, "normal regular standard default"))
            return word;
        if (!child)
            return "";
        if (xml_is_one_of(child, "type arctype"))
            word = pnml_label(child);
        else if (xml_is(child, "toolspecific"))
            word = kind_word(child);
        else if (xml_is_one_of(child, "inhibitor reset") && !is_one_of(pnml_label(child), "false"))
            word = child->name;
    }
}

static void add_arc(PnmlGraph *graph, const Xml *element) {
    const char *ids[] = {xml_attribute(element, "source"), xml_attribute(element, "target")};
    const PnmlNode *source = follow(graph, ids[0]), *target = follow(graph, ids[1]);
    if (!source || !target) {
        model_refuse(graph->loader, element->at, "this arc's %s `%s` is no place or transition",
                     source ? "target" : "source", ids[source != NULL]);
        return;
    }
    bool from_place = xml_is(source->element, "place");
    if (from_place == xml_is(target->element, "place")) {
        model_refuse(graph->loader, element->at, "this arc joins two %ss", source->element->name);
        return;
    }
    PnmlArc arc = {element, (from_place ? source : target)->index,
                   (from_place ? target : source)->index, from_place ? ARC_INPUT : ARC_OUTPUT};
    const char *word = kind_word(element);
    if (is_one_of(word, "inhibitor inhibition inhibit inhibitory tapnInhibitor test-inhibitor"))
        arc.kind = ARC_INHIBITOR;
    else if (is_one_of(word, "read test"))
        arc.kind = ARC_READ;
    else if (is_one_of(word, "reset"))
        arc.kind = ARC_RESET;
    else if (*word)
        model_refuse(graph->loader, element->at, "arcs of type `%s` are not supported", word);
    if (arc.transition != NO_INDEX)
        VEC_PUSH(graph->arcs, arc);
}

static const char *net_name(ModelLoader *loader, const Xml *net) {
    const char *name = one_line(pnml_label(xml_child(net, "name")), ' ', &loader->scratch);
    if (!*name)
        name = xml_attribute(net, "id");
    return *name && strcmp(name, "noID") != 0 ? name : "net";
}

PnmlGraph pnml_graph_read(ModelLoader *loader, const Xml *net) {
    PnmlGraph graph = {.loader = loader,
                       .net = net,
                       .builder =
                           builder_new(loader->piece->store, net_name(loader, net), net->at)};
    XmlList arcs = {0};
    gather(&graph, net, &arcs, false);
    build_nodes(&graph);
    VEC_EACH (arc, arcs)
        add_arc(&graph, *arc);
    VEC_FREE(arcs);
    if (graph.nodes.count == 0)
        model_refuse(loader, net->at, "this net has no places and no transitions");
    return graph;
}

void pnml_graph_free(PnmlGraph *graph) {
    VEC_FREE(graph->places);
    VEC_FREE(graph->transitions);
    VEC_FREE(graph->arcs);
    VEC_FREE(graph->declarations);
    VEC_FREE(graph->nodes);
    key_set_free(&graph->ids);
}
