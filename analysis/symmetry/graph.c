#include "analysis/symmetry/graph.h"

typedef struct {
    Graph graph;
    KeySet descriptions;
} GraphDraft;

enum { KIND_PLACE = -1, KIND_TRANSITION = -2 };

static uint32_t add_vertex(GraphDraft *draft, const int64_t *description, size_t count) {
    VEC_PUSH(draft->graph.colours,
             key_set_add(&draft->descriptions, description, count * sizeof *description));
    return (uint32_t)draft->graph.colours.count - 1;
}

static void add_edge(GraphDraft *draft, uint32_t from, uint32_t to) {
    VEC_PUSH(draft->graph.ends, from);
    VEC_PUSH(draft->graph.ends, to);
}

// The label becomes a vertex half way along. No label is three numbers long, as all others are.
static void add_labelled_edge(GraphDraft *draft, uint32_t from, uint32_t to, const int64_t *label,
                              size_t count) {
    uint32_t middle = add_vertex(draft, label, count);
    add_edge(draft, from, middle);
    add_edge(draft, middle, to);
}

// Its depth tells the root from the rest, and each node from those that it stands in.
static uint32_t add_formula(GraphDraft *draft, const Formula *formula, int64_t depth) {
    uint32_t vertex = add_vertex(draft, (int64_t[]){formula->kind, formula->bound, depth}, 3);
    for (uint32_t i = 0; i < formula->term_count; i++)
        add_labelled_edge(draft, vertex, formula->terms[i].index, &formula->terms[i].factor, 1);
    bool commutes = formula->kind == FORMULA_AND || formula->kind == FORMULA_OR;
    for (uint32_t i = 0; i < formula->operand_count; i++) {
        uint32_t operand = add_formula(draft, &formula->operands[i], depth + 1);
        // A temporal operand is judged on whole classes, so it must be symmetric on its own.
        int64_t position = commutes && !formula_is_temporal(&formula->operands[i]) ? 0 : i + 1;
        add_labelled_edge(draft, vertex, operand, &position, 1);
    }
    return vertex;
}

Graph graph_of_problem(const Problem *problem) {
    // The commonest arc needs no label, which keeps the graph small.
    static const int64_t takes_one[] = {1, INT64_MAX, -1, false};
    GraphDraft draft = {0};
    for (uint32_t v = 0; v < problem->place_count + problem->transition_count; v++)
        add_vertex(&draft,
                   (int64_t[]){v < problem->place_count ? KIND_PLACE : KIND_TRANSITION, 0, 0}, 3);
    for (uint32_t t = 0; t < problem->transition_count; t++) {
        EffectList effects = effects_at(&problem->effects, t);
        VEC_EACH (effect, effects) {
            int64_t label[] = {effect->least, effect->most, effect->change, effect->resets};
            if (memcmp(label, takes_one, sizeof label) == 0)
                add_edge(&draft, problem->place_count + t, effect->place);
            else
                add_labelled_edge(&draft, problem->place_count + t, effect->place, label,
                                  COUNT_OF(label));
        }
    }
    add_formula(&draft, problem->formula, 0);
    key_set_free(&draft.descriptions);
    return draft.graph;
}

void graph_free(Graph *graph) {
    VEC_FREE(graph->colours);
    VEC_FREE(graph->ends);
}
