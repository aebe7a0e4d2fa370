#include "analysis/symmetry/graph.h"

typedef struct {
    uint32_t from, to, label;
} Arrow;

typedef struct {
    Graph graph;
    KeySet descriptions;
    VEC(Arrow) arrows;
} Drawing;

enum { KIND_PLACE = -1, KIND_TRANSITION = -2 };

static uint32_t number_of(Drawing *drawing, const int64_t *description, size_t count) {
    return key_set_add(&drawing->descriptions, description, count * sizeof *description);
}

static uint32_t add_vertex(Drawing *drawing, int64_t kind, int64_t bound, int64_t depth) {
    VEC_PUSH(drawing->graph.kinds, number_of(drawing, (int64_t[]){kind, bound, depth}, 3));
    return drawing->graph.vertex_count++;
}

// Its depth tells the root from the rest, and each node from those that it stands in.
static uint32_t add_formula(Drawing *drawing, const Formula *formula, int64_t depth) {
    uint32_t vertex = add_vertex(drawing, formula->kind, formula->bound, depth);
    for (const FormulaTerm *term = formula->terms; term < formula->terms + formula->term_count;
         term++)
        VEC_PUSH(drawing->arrows,
                 (Arrow){vertex, term->index, number_of(drawing, &term->factor, 1)});
    bool commutes = formula->kind == FORMULA_AND || formula->kind == FORMULA_OR;
    for (uint32_t i = 0; i < formula->operand_count; i++) {
        uint32_t operand = add_formula(drawing, &formula->operands[i], depth + 1);
        // A temporal operand is judged on whole classes, so it must be symmetric on its own.
        int64_t position = commutes && !formula_is_temporal(&formula->operands[i]) ? 0 : i + 1;
        VEC_PUSH(drawing->arrows,
                 (Arrow){vertex, operand, number_of(drawing, &(int64_t){position}, 1)});
    }
    return vertex;
}

static int compare_edges(const void *a, const void *b) {
    return COMPARE(*(const HalfEdge *)a, *(const HalfEdge *)b);
}

static void list_edges(Drawing *drawing) {
    Graph *graph = &drawing->graph;
    size_t *first = graph->first_edge = NEW(size_t, graph->vertex_count + 2);
    graph->edges = NEW(HalfEdge, 2 * drawing->arrows.count + 1);
    VEC_EACH (arrow, drawing->arrows) {
        first[arrow->from + 2]++;
        first[arrow->to + 2]++;
    }
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        first[v + 2] += first[v + 1];
    VEC_EACH (arrow, drawing->arrows) {
        graph->edges[first[arrow->from + 1]++] = (HalfEdge)arrow->label << 32 | arrow->to;
        graph->edges[first[arrow->to + 1]++] = (HalfEdge)arrow->label << 32 | arrow->from;
    }
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        qsort(graph->edges + first[v], first[v + 1] - first[v], sizeof(HalfEdge), compare_edges);
}

Graph graph_of_problem(const Problem *problem) {
    Drawing drawing = {.graph.place_count = problem->place_count};
    for (uint32_t p = 0; p < problem->place_count; p++)
        add_vertex(&drawing, KIND_PLACE, 0, 0);
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        uint32_t vertex = add_vertex(&drawing, KIND_TRANSITION, 0, 0);
        EffectList effects = effects_at(&problem->effects, t);
        VEC_EACH (effect, effects) {
            int64_t label[] = {effect->least, effect->most, effect->change, effect->resets};
            VEC_PUSH(drawing.arrows,
                     (Arrow){vertex, effect->place, number_of(&drawing, label, COUNT_OF(label))});
        }
    }
    add_formula(&drawing, problem->formula, 0);
    list_edges(&drawing);
    key_set_free(&drawing.descriptions);
    VEC_FREE(drawing.arrows);
    return drawing.graph;
}

void graph_free(Graph *graph) {
    VEC_FREE(graph->kinds);
    free(graph->first_edge);
    free(graph->edges);
}

// An edge between two vertices that stay needs no check.
bool graph_is_automorphism(const Graph *graph, const uint32_t *image) {
    VEC(HalfEdge) moved = {0};
    const size_t *first = graph->first_edge;
    bool same = true;
    for (uint32_t v = 0; same && v < graph->vertex_count; v++) {
        if (image[v] == v)
            continue;
        moved.count = 0;
        for (const HalfEdge *edge = graph->edges + first[v]; edge < graph->edges + first[v + 1];
             edge++)
            VEC_PUSH(moved, *edge >> 32 << 32 | image[(uint32_t)*edge]);
        VEC_SORT(moved, compare_edges);
        same = graph->kinds.items[v] == graph->kinds.items[image[v]] &&
               moved.count == first[image[v] + 1] - first[image[v]] &&
               (moved.count == 0 || memcmp(moved.items, graph->edges + first[image[v]],
                                           moved.count * sizeof(HalfEdge)) == 0);
    }
    VEC_FREE(moved);
    return same;
}
