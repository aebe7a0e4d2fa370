#include "app/web/springs.h"

#include "views/draw/layout.h"

// Springs need only sizes, so no name is sent.
static json_t *question_of(const Diagram *diagram, const DiagramComponent *component) {
    json_t *nodes = json_array(), *links = json_array();
    VEC_EACH (node, diagram->nodes)
        json_array_append_new(nodes, json_pack("[ffb]", node->half.x, node->half.y, node->round));
    VEC_EACH (link, diagram->links)
        json_array_append_new(
            links, json_pack("[iif]", (int)link->from, (int)link->to, link->label.half.x));
    return json_pack("[ooi]", nodes, links, (int)(component - diagram->components.items));
}

static Diagram diagram_of(const json_t *nodes, const json_t *links) {
    Diagram diagram = {0};
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        Point half = {0, 0};
        int round = 0;
        json_unpack(json_array_get(nodes, i), "[ffb]", &half.x, &half.y, &round);
        VEC_PUSH(diagram.nodes, (Node){.half = half, .round = round});
    }
    for (size_t i = 0; i < json_array_size(links); i++) {
        Link link = {0};
        json_unpack(json_array_get(links, i), "[iif]", &link.from, &link.to, &link.label.half.x);
        if (MAX_OF(link.from, link.to) < diagram.nodes.count)
            VEC_PUSH(diagram.links, link);
    }
    diagram_find_components(&diagram);
    return diagram;
}

json_t *springs_answer(json_t *question) {
    Diagram diagram = diagram_of(json_array_get(question, 0), json_array_get(question, 1));
    size_t index = (size_t)json_integer_value(json_array_get(question, 2));
    Failure failure = {0};
    json_t *positions = json_array();
    if (index < diagram.components.count &&
        component_settle_springs(&diagram, &diagram.components.items[index], &failure)) {
        VEC_EACH (node, diagram.components.items[index].nodes) {
            Point at = diagram.nodes.items[*node].at;
            json_array_append_new(positions, json_pack("[ff]", at.x, at.y));
        }
    }
    diagram_free(&diagram);
    return json_pack("[os?]", positions, failure.failed ? failure.message : NULL);
}

// JSON has no infinity and no NaN, so a position that was lost shows as one too few.
void springs_ask(Diagram *diagram, const DiagramComponent *component, void *context) {
    Subprocess *subprocess = context;
    json_t *answer = subprocess_ask(subprocess, question_of(diagram, component));
    const char *reason = json_string_value(json_array_get(answer, 1));
    for (size_t i = 0; !subprocess->failure.failed && i < component->nodes.count; i++) {
        Point *at = &diagram->nodes.items[component->nodes.items[i]].at;
        if (json_unpack(json_array_get(json_array_get(answer, 0), i), "[ff]", &at->x, &at->y) != 0)
            failure_set(&subprocess->failure, NOWHERE, "%s", reason ? reason : "it lost a node");
    }
    json_decref(answer);
    if (subprocess->failure.failed)
        component_lay_out(diagram, component, LAYOUT_RING, &subprocess->failure);
}
