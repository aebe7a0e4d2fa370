#include "analysis/choice/chain_space.h"

// What working out the odds takes for each state and edge, beside the graph.
enum { STATE_BYTES = 72, EDGE_BYTES = 16, BATCH_STATES = 64 };

typedef struct {
    Explorer explorer;
    ChoiceGraph *graph;
    Degree degrees[BATCH_STATES];
    size_t labels_seen;
} ChainExplorer;

static IndexSlice fired(const Explorer *explorer, const Edge *edge) {
    const BranchLabel *label =
        choice_graph_label(((const ChainExplorer *)explorer)->graph, edge->label);
    return (IndexSlice){label->fired, label->fired_count};
}

static Expansion expand(Explorer *explorer) {
    ChainExplorer *chain = (ChainExplorer *)explorer;
    ChoiceGraph *graph = chain->graph;
    Space *space = explorer->space;
    size_t first = graph->branches.count, count = 0;
    for (; count < BATCH_STATES && !choice_graph_is_complete(graph) &&
           choice_graph_size(graph) <= space_state_limit(space);
         count++) {
        size_t before = graph->branches.count;
        if (!choice_graph_expand(graph)) {
            space->failure = *stepper_failure(&graph->stepper);
            space->stop = STOP_FAILED;
            break;
        }
        uint32_t degree = (uint32_t)(graph->branches.count - before);
        chain->degrees[count] = (Degree){degree, degree};
    }
    for (; chain->labels_seen < graph->labels.keys.count; chain->labels_seen++) {
        IndexSlice transitions = fired(explorer, &(Edge){0, (uint32_t)chain->labels_seen});
        for (size_t i = 0; i < transitions.count; i++)
            bits_add(space->fired, transitions.items[i]);
    }
    space->count = choice_graph_size(graph);
    if (!space->stop &&
        space_affords(space, choice_graph_bytes(graph) + space->count * STATE_BYTES +
                                 graph->branches.count * EDGE_BYTES) &&
        space->count > space_state_limit(space))
        space->stop = STOP_BUDGET;
    return (Expansion){
        chain->degrees, count, {graph->branches.items + first, graph->branches.count - first}};
}

static Edges edges(Explorer *explorer, uint32_t state) {
    return choice_graph_branches(((ChainExplorer *)explorer)->graph, state);
}

static const Marking *marking(Explorer *explorer, uint32_t state) {
    return &choice_graph_load(((ChainExplorer *)explorer)->graph, state)->present;
}

static void free_explorer(Explorer *explorer) {
    free(explorer);
}

static Explorer *explorer_new(Space *space) {
    ChainExplorer *chain = NEW(ChainExplorer, 1);
    chain->explorer = (Explorer){.space = space,
                                 .expand = expand,
                                 .edges = edges,
                                 .marking = marking,
                                 .fired = fired,
                                 .free = free_explorer};
    chain->graph = space->search.explorer_context;
    return &chain->explorer;
}

Space *chain_space_new(ChoiceGraph *graph, const Effort *effort) {
    assert(graph->ends.count == 0);
    return space_new(&(Search){.net = graph->net,
                               .store = graph->stepper.binder.store,
                               .view = VIEW_PLAYED,
                               .feeds_open = true, // the graph plays them itself
                               .effort = *effort,
                               .explorer_new = explorer_new,
                               .explorer_context = graph});
}
