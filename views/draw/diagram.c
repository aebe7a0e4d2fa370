#include "views/draw/diagram.h"

#include <assert.h>

void diagram_free(Diagram *diagram) {
    VEC_EACH (component, diagram->components) {
        VEC_FREE(component->nodes);
        VEC_FREE(component->links);
    }
    VEC_FREE(diagram->components);
    VEC_FREE(diagram->nodes);
    VEC_FREE(diagram->links);
    arena_free(&diagram->arena);
}

void node_fit_label(Node *node) {
    node->round = false;
    node->half = point_add(node->inside.half, (Point){8, 6});
}

Point link_point(const Link *link, double fraction) {
    assert(link->point_count >= 4 && link->point_count % 3 == 1);
    size_t curves = link->point_count / 3;
    size_t curve = MIN_OF((size_t)(fraction * (double)curves), curves - 1);
    return curve_at(link->points + 3 * curve, fraction * (double)curves - (double)curve);
}

typedef struct {
    Indices before, after;
    uint32_t component;
    bool seen;
} LayoutVisit;

static void push_reversed(Indices *stack, const Indices *nodes) {
    for (size_t i = nodes->count; i-- > 0;)
        VEC_PUSH(*stack, nodes->items[i]);
}

// Follows links forwards where it can.
static DiagramComponent explore(LayoutVisit *visits, uint32_t start, uint32_t number) {
    DiagramComponent component = {.is_cycle = true, .is_chain = visits[start].before.count == 0};
    Indices stack = {0};
    VEC_PUSH(stack, start);
    while (stack.count > 0) {
        uint32_t node = stack.items[--stack.count];
        LayoutVisit *visit = &visits[node];
        if (visit->seen)
            continue;
        visit->seen = true;
        visit->component = number;
        VEC_PUSH(component.nodes, node);
        component.is_cycle &= visit->before.count == 1 && visit->after.count == 1;
        component.is_chain &= visit->before.count <= 1 && visit->after.count <= 1;
        push_reversed(&stack, &visit->before);
        push_reversed(&stack, &visit->after);
    }
    VEC_FREE(stack);
    return component;
}

void diagram_find_components(Diagram *diagram) {
    LayoutVisit *visits = NEW(LayoutVisit, diagram->nodes.count);
    VEC_EACH (link, diagram->links) {
        VEC_PUSH(visits[link->from].after, link->to);
        VEC_PUSH(visits[link->to].before, link->from);
    }
    for (uint32_t i = 0; i < diagram->nodes.count; i++)
        if (!visits[i].seen)
            VEC_PUSH(diagram->components, explore(visits, i, (uint32_t)diagram->components.count));
    for (uint32_t i = 0; i < diagram->links.count; i++)
        VEC_PUSH(diagram->components.items[visits[diagram->links.items[i].from].component].links,
                 i);
    for (size_t i = 0; i < diagram->nodes.count; i++) {
        VEC_FREE(visits[i].before);
        VEC_FREE(visits[i].after);
    }
    free(visits);
}

bool component_is_braided(const Diagram *diagram, const DiagramComponent *component) {
    // Moving a token in each of two neighbours takes four.
    enum { LOCAL_LINKS_MAX = 4 };
    uint32_t *joining = NEW(uint32_t, diagram->nodes.count), most = 0, total = 0;
    VEC_EACH (index, component->links) {
        const Link *link = &diagram->links.items[*index];
        uint32_t transition = diagram->nodes.items[link->from].round ? link->to : link->from;
        total += link->joins_parts;
        joining[transition] += link->joins_parts;
        most = MAX_OF(most, joining[transition]);
    }
    free(joining);
    return total > component->nodes.count && most > LOCAL_LINKS_MAX;
}

Point component_centre(const Diagram *diagram, const DiagramComponent *component) {
    Point sum = {0, 0};
    VEC_EACH (node, component->nodes)
        sum = point_add(sum, diagram->nodes.items[*node].at);
    return point_scale(sum, 1 / (double)component->nodes.count);
}

Box diagram_bounds(const Diagram *diagram) {
    enum { SAMPLES = 16, HEAD_ROOM = 5 };
    Box bounds = diagram->nodes.count > 0 ? EMPTY_BOX : (Box){0};
    VEC_EACH (node, diagram->nodes)
        bounds = box_union(bounds, box_union(node_box(node), label_box(&node->outside)));
    VEC_EACH (component, diagram->components)
        bounds = box_union(bounds, label_box(&component->title));
    VEC_EACH (link, diagram->links) {
        bounds = box_union(bounds, label_box(&link->label));
        for (size_t i = 0, count = SAMPLES * (link->point_count / 3); i < count; i++)
            bounds = box_union(bounds, box_around(link_point(link, (double)i / (double)count),
                                                  (Point){HEAD_ROOM, HEAD_ROOM}));
    }
    return bounds;
}
