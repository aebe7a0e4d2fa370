#include "engine/net/choice_graph.h"

#include "engine/base/encoding.h"
#include "engine/net/enabling.h"

// For one cycle of the feeds, or for finding out how they repeat.
enum { FEED_STEPS_MAX = 1 << 21 };

static bool is_fed(const ChoiceGraph *graph) {
    return graph->feed.places.count > 0;
}

static bool feeds_have_ended(const ChoiceGraph *graph, Rat time) {
    return graph->feeds.kind == REPEAT_ENDS && !rat_less(time, graph->feeds.lead_in);
}

// Returns how many arrivals there are up to and at that time, having fetched the rest of its cycle.
static size_t arrivals_until(ChoiceGraph *graph, Rat time) {
    for (; graph->cycles_fed <= rat_floor(time); graph->cycles_fed++) {
        if (!feed_load(&graph->feed, graph->cycles_fed, &(Budget){.steps_left = FEED_STEPS_MAX}))
            failure_set(&graph->stepper.binder.budget.failure, graph->net->at,
                        "a feed of `%s` takes too long to work out", graph->net->name);
        VEC_APPEND(graph->arrivals, graph->feed.arrivals.items, graph->feed.arrivals.count);
    }
    return arrivals_before(graph->arrivals.items, graph->arrivals.count, time, true);
}

static void deliver(ChoiceGraph *graph, State *state, size_t first) {
    for (size_t end = arrivals_until(graph, state->now); first < end; first++)
        state_add_tokens(state, graph->arrivals.items[first].place,
                         graph->arrivals.items[first].colour, 1);
}

// The start of the next cycle stands in where this one has no more.
static Rat next_arrival(ChoiceGraph *graph, Rat time) {
    size_t next = arrivals_until(graph, time);
    Rat cycle_end = rat_int(rat_floor(time) + 1);
    return next < graph->arrivals.count ? rat_min(graph->arrivals.items[next].at, cycle_end)
                                        : cycle_end;
}

static uint32_t add_node(ChoiceGraph *graph, const State *state) {
    graph->key.count = 0;
    state_encode(state, &graph->key);
    if (is_fed(graph)) {
        Rat phase = repeat_phase(graph->feeds, state->now);
        encode_signed(&graph->key, phase.num);
        encode_unsigned(&graph->key, (uint64_t)phase.den);
    }
    return key_set_add(&graph->nodes, graph->key.items, graph->key.count);
}

void choice_graph_open(ChoiceGraph *graph, const Net *net, const Store *parent, Feeder feeder,
                       const Cursor *start) {
    Store *store = store_new(parent);
    Cursor first = start ? cursor_copy(start) : cursor_start(state_initial(net));
    *graph = (ChoiceGraph){.net = net,
                           .state = first.state,
                           .stepper.binder = {.net = net, .store = store},
                           .goes_past_breaches = true,
                           .feed = feed_open(net, store, feeder),
                           .cycles_fed = rat_floor(first.fed_from),
                           .next = state_initial(net)};
    state_adopt_colours(&graph->state, store);
    state_advance(&graph->state, &graph->stepper, first.next);
    if (is_fed(graph)) {
        graph->feeds = feed_repeat(&graph->feed, &(Budget){.steps_left = FEED_STEPS_MAX});
        graph->feeds.lead_in = rat_max(graph->feeds.lead_in, first.next);
        arrivals_until(graph, first.next);
        deliver(graph, &graph->state,
                arrivals_before(graph->arrivals.items, graph->arrivals.count, first.fed_from,
                                first.fed_inclusive));
    }
    add_node(graph, &graph->state);
}

void choice_graph_close(ChoiceGraph *graph) {
    Store *store = graph->stepper.binder.store;
    key_set_free(&graph->nodes);
    key_set_free(&graph->labels);
    VEC_FREE(graph->branches);
    VEC_FREE(graph->chances);
    VEC_FREE(graph->ends);
    state_free(&graph->state);
    state_free(&graph->next);
    stepper_free(&graph->stepper);
    VEC_FREE(graph->of_round);
    VEC_FREE(graph->key);
    feed_close(&graph->feed);
    VEC_FREE(graph->arrivals);
    store_free(store);
}

size_t choice_graph_bytes(const ChoiceGraph *graph) {
    return key_set_bytes(&graph->nodes) + key_set_bytes(&graph->labels) +
           graph->branches.count * (sizeof(Edge) + sizeof(double)) +
           graph->ends.count * sizeof(uint32_t) + graph->arrivals.count * sizeof(Arrival) +
           store_bytes(graph->stepper.binder.store);
}

State *choice_graph_load(ChoiceGraph *graph, uint32_t node) {
    State *state = &graph->state;
    const uint8_t *rest = state_decode(state, (const uint8_t *)graph->nodes.keys.items[node].bytes);
    if (is_fed(graph)) {
        state->now.num = decode_signed(&rest);
        state->now.den = (int64_t)decode_unsigned(&rest);
        VEC_EACH (due, state->dues)
            due->at = rat_add(due->at, state->now);
    }
    return state;
}

static uint32_t add_label(ChoiceGraph *graph, const Outcome *outcome) {
    size_t size = offsetof(BranchLabel, fired) + outcome->fired_count * sizeof(uint32_t);
    VEC_RESERVE(graph->key, size + sizeof(BranchLabel));
    BranchLabel *label = (BranchLabel *)graph->key.items;
    *label = (BranchLabel){rat_sub(outcome->after->now, graph->state.now), outcome->seen,
                           (uint32_t)outcome->fired_count};
    for (size_t i = 0; i < outcome->fired_count; i++)
        label->fired[i] = outcome->fired[i].transition;
    return key_set_add(&graph->labels, label, size);
}

static bool add_branch(void *context, const Outcome *outcome) {
    ChoiceGraph *graph = context;
    uint32_t label = add_label(graph, outcome), target = (uint32_t)graph->ends.count;
    const State *after = outcome->after;
    if (is_fed(graph)) {
        state_assign(&graph->next, after);
        deliver(graph, &graph->next, arrivals_until(graph, graph->state.now));
        after = &graph->next;
    }
    if (graph->goes_past_breaches || !outcome->seen.broken)
        target = add_node(graph, after);
    VEC_PUSH(graph->branches, (Edge){target, label});
    return true;
}

// A net with nothing to do waits for its feeds, unless it has ended or they cannot help it.
static void wait_for_feeds(ChoiceGraph *graph) {
    const State *state = &graph->state;
    if (feeds_have_ended(graph, state->now) || marking_is_final(&state->present) ||
        !binding_awaits_outside(&graph->stepper.binder, &state->present))
        return;
    State *after = stepper_scratch(&graph->stepper, 0, state);
    after->now = graph->net->rules.timing == TIMING_TIMED ? next_arrival(graph, state->now)
                                                          : state_next_instant(state);
    add_branch(graph, &(Outcome){.after = after});
    VEC_PUSH(graph->of_round, 1);
}

bool choice_graph_expand(ChoiceGraph *graph) {
    assert(!choice_graph_is_complete(graph));
    const State *state = choice_graph_load(graph, (uint32_t)graph->ends.count);
    graph->stepper.touched.count = 0;
    if (is_fed(graph))
        graph->stepper.next_arrival =
            feeds_have_ended(graph, state->now) ? RAT_INVALID : next_arrival(graph, state->now);
    bool listed = outcomes_weigh(state, &graph->stepper, add_branch, graph, &graph->of_round);
    if (listed && graph->of_round.count == 0 && is_fed(graph))
        wait_for_feeds(graph);
    if (!listed || stepper_failure(&graph->stepper)->failed) {
        graph->branches.count = graph->chances.count;
        return false;
    }
    VEC_APPEND(graph->chances, graph->of_round.items, graph->of_round.count);
    assert(graph->chances.count == graph->branches.count);
    choice_graph_skip(graph);
    return true;
}

void choice_graph_skip(ChoiceGraph *graph) {
    VEC_PUSH(graph->ends, (uint32_t)graph->branches.count);
}

BranchSources choice_graph_sources(const ChoiceGraph *graph) {
    size_t count = choice_graph_size(graph);
    BranchSources sources = {NEW(uint32_t, count + 2),
                             NEW(struct BranchSource, graph->branches.count)};
    // Counted two places on, so that filling leaves each entry at its node's start.
    VEC_EACH (branch, graph->branches)
        sources.first[branch->target + 2]++;
    for (size_t node = 0; node < count; node++)
        sources.first[node + 2] += sources.first[node + 1];
    for (uint32_t node = 0; node < graph->ends.count; node++) {
        Edges branches = choice_graph_branches(graph, node);
        VEC_EACH (branch, branches)
            sources.items[sources.first[branch->target + 1]++] =
                (struct BranchSource){node, branch->label};
    }
    return sources;
}

void branch_sources_free(BranchSources *sources) {
    free(sources->first);
    free(sources->items);
}
