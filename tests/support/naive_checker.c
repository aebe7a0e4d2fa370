#include "support/naive_checker.h"

#include "support/unit.h"

typedef struct {
    NaiveGraph *graph;
    Stepper stepper;
    uint32_t source, watched;
} Explorer;

static State copy_of(const State *state) {
    State copy = state_initial(state->net);
    state_assign(&copy, state);
    return copy;
}

static uint32_t node_for(NaiveGraph *graph, const State *state, uint32_t fired, uint32_t depth) {
    Bytes key = {0};
    VEC_APPEND(key, (const uint8_t *)&fired, sizeof fired);
    if (graph->view == VIEW_PLAYED)
        state_encode(state, &key);
    else
        marking_encode(&state->present, &key);
    uint32_t index = key_set_add(&graph->keys, key.items, key.count);
    if (index == graph->nodes.count)
        VEC_PUSH(graph->nodes,
                 (NaiveNode){.state = copy_of(state), .fired = fired, .depth = depth});
    VEC_FREE(key);
    return index;
}

// Under `played`, orders of a race that come to the same thing are one edge.
static void add_edge(Explorer *explorer, const State *after, uint32_t fired) {
    NaiveGraph *graph = explorer->graph;
    uint32_t target = node_for(graph, after, fired & explorer->watched,
                               graph->nodes.items[explorer->source].depth + 1);
    NaiveNode *source = &graph->nodes.items[explorer->source];
    VEC_EACH (edge, source->edges)
        if (graph->view == VIEW_PLAYED && edge->target == target && edge->fired == fired)
            return;
    VEC_PUSH(source->edges, (NaiveEdge){target, fired});
}

static bool fire_black(const Net *net, const Transition *transition, int64_t *counts) {
    ARCS_EACH (arc, transition, ARC_READ)
        if (counts[arc->place] < arc->weight)
            return false;
    ARCS_EACH (arc, transition, ARC_INHIBITOR)
        if (counts[arc->place] >= arc->weight)
            return false;
    ARCS_EACH (arc, transition, ARC_INPUT)
        if ((counts[arc->place] -= arc->weight) < 0)
            return false;
    ARCS_EACH (arc, transition, ARC_RESET)
        counts[arc->place] = 0;
    ARCS_EACH (arc, transition, ARC_OUTPUT)
        if ((counts[arc->place] += arc->weight) > net->places[arc->place].capacity)
            return false;
    return true;
}

static bool add_binding(void *context, const Binding *binding) {
    Explorer *explorer = context;
    State after = copy_of(&explorer->graph->nodes.items[explorer->source].state);
    binding_apply(binding, &after.present);
    add_edge(explorer, &after, 1U << binding->transition);
    state_free(&after);
    return true;
}

static void expand_orders(Explorer *explorer, const State *state) {
    const Net *net = state->net;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        State after = copy_of(state);
        if (net->coloured || !net->transitions[t].plain)
            assert_true(
                binding_each(&explorer->stepper.binder, t, &state->present, add_binding, explorer));
        else if (fire_black(net, &net->transitions[t], after.present.counts))
            add_edge(explorer, &after, 1U << t);
        state_free(&after);
    }
    NaiveNode *node = &explorer->graph->nodes.items[explorer->source];
    VEC_EACH (edge, node->edges)
        node->enabled |= edge->fired;
}

// With no order, the policy's own.
static void play_round(Explorer *explorer, const State *state, const uint32_t *order,
                       size_t count) {
    Stepper *stepper = &explorer->stepper;
    Timing timing = state->net->rules.timing;
    State after = copy_of(state);
    stepper->fired.count = stepper->touched.count = 0;
    for (size_t i = 0; order && i < count && !(timing == TIMING_EVENT && stepper->fired.count); i++)
        state_try(&after, stepper, order[i]);
    if (order)
        state_end_round(&after, stepper);
    else
        state_round(&after, stepper);
    uint32_t fired = 0;
    VEC_EACH (firing, stepper->fired)
        fired |= 1U << firing->transition;
    if (timing == TIMING_TIMED ? !fired && after.dues.count > 0 : fired != 0)
        state_advance(&after, stepper, state_next_instant(&after));
    assert_false(stepper_failure(stepper)->failed);
    if (fired || state->dues.count > 0)
        add_edge(explorer, &after, fired);
    state_free(&after);
}

static bool has_no_weight(const Net *net, uint32_t transition) {
    const Expr *weight = net->transitions[transition].settings.weight;
    return weight && weight->constant.num == 0;
}

static void play_permutations(Explorer *explorer, const State *state, uint32_t *order, size_t fixed,
                              size_t free_count, size_t count) {
    if (fixed == free_count)
        play_round(explorer, state, order, count);
    for (size_t i = fixed; i < free_count; i++) {
        uint32_t first = order[fixed], other = order[i];
        order[fixed] = other;
        order[i] = first;
        play_permutations(explorer, state, order, fixed + 1, free_count, count);
        order[fixed] = first;
        order[i] = other;
    }
}

static bool has_tokens(const State *state, const Transition *transition) {
    ARCS_EACH (arc, transition, ARC_INPUT)
        if (state->free.counts[arc->place] < arc->weight)
            return false;
    return true;
}

static void expand_played(Explorer *explorer, const State *state) {
    const Net *net = state->net;
    uint32_t order[NAIVE_TRANSITIONS_MAX];
    size_t count = 0, weighted = 0;
    for (int last = 0; last < 2; last++) {
        weighted = count;
        for (uint32_t t = 0; t < net->transition_count; t++)
            if (has_no_weight(net, t) == last && has_tokens(state, &net->transitions[t]))
                order[count++] = t;
    }
    for (size_t i = 0; i < count; i++)
        if (binding_oldest(&explorer->stepper.binder, order[i],
                           (Supply){&state->free, &state->present, state->claimed}))
            explorer->graph->nodes.items[explorer->source].enabled |= 1U << order[i];
    if (net->rules.conflict == CONFLICT_RANDOM)
        play_permutations(explorer, state, order, 0, weighted, count);
    else
        play_round(explorer, state, NULL, 0);
}

NaiveGraph naive_explore(const Piece *piece, View view, uint32_t watched, size_t most) {
    const Net *net = piece->nets.items[0];
    assert_true(net->transition_count <= NAIVE_TRANSITIONS_MAX);
    NaiveGraph graph = {.net = net, .view = view, .store = store_new(piece->store)};
    Explorer explorer = {&graph, {.binder = {net, graph.store, .exploring = true}}, 0, watched};
    State state = state_initial(net);
    for (uint32_t p = 0; view == VIEW_ORDERS && p < net->place_count; p++)
        marking_sort(&state.present, p);
    node_for(&graph, &state, 0, 0);
    for (; explorer.source < graph.nodes.count && graph.nodes.count <= most; explorer.source++) {
        state_assign(&state, &graph.nodes.items[explorer.source].state);
        (view == VIEW_PLAYED ? expand_played : expand_orders)(&explorer, &state);
        // A dead state's loop fires nothing, so it leads to the same state with that forgotten.
        NaiveNode *node = &graph.nodes.items[explorer.source];
        if (node->edges.count == 0 && node->fired) {
            uint32_t quiet = node_for(&graph, &state, 0, node->depth);
            graph.nodes.items[explorer.source].quiet = quiet;
        } else {
            node->quiet = explorer.source;
        }
    }
    graph.complete = explorer.source == graph.nodes.count;
    state_free(&state);
    stepper_free(&explorer.stepper);
    return graph;
}

void naive_free(NaiveGraph *graph) {
    VEC_EACH (node, graph->nodes) {
        state_free(&node->state);
        VEC_FREE(node->edges);
    }
    VEC_FREE(graph->nodes);
    key_set_free(&graph->keys);
    store_free(graph->store);
}
