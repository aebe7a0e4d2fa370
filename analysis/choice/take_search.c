#include "analysis/choice/take_search.h"

#include "engine/net/choice_graph.h"

enum { GLANCE_TAKES = 16, START_COST = 16, PROOF_STATES_MAX = 1000000, TAKE_STEPS_MAX = 1 << 24 };

// Returns whether it stopped by `until`.
static bool play_through(TakeSearch *search, Take *take, int64_t seed, Rat until, bool counted,
                         bool keep_firings) {
    Budget budget = {.steps_left = TAKE_STEPS_MAX};
    take_start(take, seed);
    while (take_step(take, until, &budget))
        VEC_EACH (firing, take->driver.stepper.fired) {
            if (!counted || !rat_less(firing->at, until))
                break;
            tallies_fire(&search->condition, search->tallies, firing->transition);
            if (keep_firings)
                VEC_PUSH(search->firings, *firing);
        }
    search->steps_left -= START_COST + TAKE_STEPS_MAX - budget.steps_left;
    if (budget.steps_left < 0)
        take->fate = TAKE_FAILED;
    return take->fate != TAKE_GOES_ON;
}

static void time_take(TakeSearch *search, Take *timer, int64_t seed, Rat until, bool keep_firings) {
    tallies_clear(&search->condition, search->tallies);
    search->firings.count = 0;
    search->stopped = play_through(search, timer, seed, until, !search->ending, keep_firings);
    search->length = search->stopped ? timer->cursor.state.now : until;
}

bool take_search_try(TakeSearch *search, int64_t seed, bool keep_firings) {
    Take *timer = search->ending ? search->ending : &search->take;
    bool is_cut = rat_valid(search->cycles);
    time_take(search, timer, seed, is_cut ? search->cycles : rat_int(TAKE_CYCLES_MAX),
              keep_firings);
    if (!search->stopped && !is_cut)
        time_take(search, timer, seed, rat_int(TAKE_CYCLES_DEFAULT), keep_firings);
    if (timer->fate == TAKE_FAILED)
        return false;
    if (search->ending)
        play_through(search, &search->take, seed, search->length, true, keep_firings);
    tallies_wait(&search->condition, search->tallies, search->length);
    return search->take.fate != TAKE_FAILED &&
           take_condition_holds(&search->condition, search->tallies, search->stopped,
                                timer->fate == TAKE_ENDED);
}

void take_search_open(TakeSearch *search, const Piece *piece, uint32_t net, const Formula *where,
                      Rat cycles) {
    *search = (TakeSearch){.piece = piece,
                           .condition = take_condition_new(where, piece->nets.items[net]),
                           .cycles = cycles};
    search->tallies = NEW(Rat, search->condition.sums.count);
    take_open(&search->take, piece, net);
    if (piece->end_net != NO_INDEX && piece->end_net != net)
        take_open(search->ending = NEW(Take, 1), piece, piece->end_net);
    Take *timer = search->ending ? search->ending : &search->take;
    bool stops =
        rat_valid(cycles) || piece->end_net != NO_INDEX || piece->nets.items[net]->rules.has_final;
    for (int64_t seed = 0; !stops && seed < GLANCE_TAKES; seed++)
        stops = play_through(search, timer, seed, rat_int(TAKE_CYCLES_MAX / GLANCE_TAKES), false,
                             false);
    if (!stops)
        search->cycles = rat_int(TAKE_CYCLES_DEFAULT);
}

void take_search_close(TakeSearch *search) {
    take_close(&search->take);
    if (search->ending)
        take_close(search->ending);
    free(search->ending);
    take_condition_free(&search->condition);
    free(search->tallies);
    VEC_FREE(search->firings);
}

// A node of the graph with the tallies, and if takes are cut off the time, on some way to it.
typedef struct {
    Rat now;
    uint64_t node;
    Rat tallies[];
} TalliedNode;

typedef struct {
    TakeSearch *search;
    Rat cycles; // as in the search
    ChoiceGraph graph;
    KeySet reached;
    TalliedNode *next;
    size_t size;
} TakeProof;

// Returns whether a take that stops here, or is cut off on the way on, meets the condition.
static bool follow(TakeProof *proof, const TalliedNode *from) {
    const TakeCondition *condition = &proof->search->condition;
    Rat cycles = proof->cycles;
    Edges branches = choice_graph_branches(&proof->graph, (uint32_t)from->node);
    if (branches.count == 0)
        return take_condition_holds(
            condition, from->tallies, true,
            marking_is_final(&choice_graph_load(&proof->graph, (uint32_t)from->node)->present));
    VEC_EACH (branch, branches) {
        const BranchLabel *label = choice_graph_label(&proof->graph, branch->label);
        TalliedNode *next = memcpy(proof->next, from, proof->size);
        for (uint32_t i = 0; i < label->fired_count && !rat_equal(from->now, cycles); i++)
            tallies_fire(condition, next->tallies, label->fired[i]);
        next->node = branch->target;
        next->now = rat_valid(cycles) ? rat_add(from->now, label->duration) : RAT_ZERO;
        bool cut = rat_less(cycles, next->now);
        tallies_wait(condition, next->tallies, cut ? rat_sub(cycles, from->now) : label->duration);
        if (!cut)
            key_set_add(&proof->reached, next, proof->size);
        else if (take_condition_holds(condition, next->tallies, false, false))
            return true;
    }
    return false;
}

// Whether a complete graph has a cycle, or a route too long to wait for. Nodes are taken off from
// the end, each with its longest route, until only those that lead to a cycle are left.
static bool may_go_on(const ChoiceGraph *graph) {
    BranchSources sources = choice_graph_sources(graph);
    size_t *left = NEW(size_t, graph->ends.count);
    double *longest = NEW(double, graph->ends.count);
    Indices done = {0};
    for (uint32_t node = 0; node < graph->ends.count; node++)
        if ((left[node] = choice_graph_branches(graph, node).count) == 0)
            VEC_PUSH(done, node);
    for (size_t i = 0; i < done.count; i++) {
        uint32_t node = done.items[i];
        SOURCES_EACH(source, sources, node) {
            double duration = rat_to_double(choice_graph_label(graph, source->label)->duration);
            longest[source->node] = MAX_OF(longest[source->node], duration + longest[node]);
            if (--left[source->node] == 0)
                VEC_PUSH(done, source->node);
        }
    }
    bool goes_on = left[0] > 0 || longest[0] >= TAKE_CYCLES_MAX;
    branch_sources_free(&sources);
    free(left);
    free(longest);
    VEC_FREE(done);
    return goes_on;
}

static Answer search_graph(TakeProof *proof, Rat cycles, const Effort *effort) {
    ChoiceGraph *graph = &proof->graph;
    proof->cycles = cycles;
    *proof->next = (TalliedNode){RAT_ZERO, 0};
    tallies_clear(&proof->search->condition, proof->next->tallies);
    key_set_free(&proof->reached);
    key_set_add(&proof->reached, proof->next, proof->size);
    for (size_t i = 0; i < proof->reached.keys.count; i++) {
        const TalliedNode *from = (const TalliedNode *)proof->reached.keys.items[i].bytes;
        if (proof->reached.keys.count > PROOF_STATES_MAX || effort_cancelled(effort))
            return ANSWER_UNKNOWN;
        while (graph->ends.count <= from->node)
            if (!choice_graph_expand(graph))
                return ANSWER_UNKNOWN;
        if (follow(proof, from))
            return ANSWER_YES;
    }
    return ANSWER_NO;
}

Answer take_search_is_possible(TakeSearch *search, const Effort *effort) {
    const Piece *piece = search->piece;
    uint32_t net = search->take.net;
    if (search->ending || feeds_may_depend_on_seed(piece, net))
        return ANSWER_UNKNOWN;
    TakeProof proof = {.search = search,
                       .size = sizeof(TalliedNode) + search->condition.sums.count * sizeof(Rat)};
    Performance *performance = performance_new(piece);
    choice_graph_open(&proof.graph, piece->nets.items[net], piece->store,
                      performance_feeder(performance, net), NULL);
    proof.next = memory_zeroed(1, proof.size);
    Answer answer = search_graph(&proof, search->cycles, effort);
    // A take that goes on is judged by its start, though not every such start need go on.
    if (answer == ANSWER_NO && !rat_valid(search->cycles) && may_go_on(&proof.graph) &&
        search_graph(&proof, rat_int(TAKE_CYCLES_DEFAULT), effort) != ANSWER_NO)
        answer = ANSWER_UNKNOWN;
    free(proof.next);
    key_set_free(&proof.reached);
    choice_graph_close(&proof.graph);
    performance_free(performance);
    return answer;
}
