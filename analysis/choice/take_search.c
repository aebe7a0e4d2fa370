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

bool take_search_try(TakeSearch *search, int64_t seed, bool keep_firings) {
    Take *timer = search->ending ? search->ending : &search->take;
    Rat until = rat_valid(search->cycles) ? search->cycles : rat_int(TAKE_CYCLES_MAX);
    tallies_clear(&search->condition, search->tallies);
    search->firings.count = 0;
    search->stopped = play_through(search, timer, seed, until, !search->ending, keep_firings);
    search->length = search->stopped ? timer->cursor.state.now : until;
    if (timer->fate == TAKE_FAILED || (!search->stopped && !rat_valid(search->cycles)))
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
    ChoiceGraph graph;
    KeySet reached;
    TalliedNode *next;
    size_t size;
} TakeProof;

// Returns whether a take that stops here, or is cut off on the way on, meets the condition.
static bool follow(TakeProof *proof, const TalliedNode *from) {
    const TakeCondition *condition = &proof->search->condition;
    Rat cycles = proof->search->cycles;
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

static Answer search_graph(TakeProof *proof, const Effort *effort) {
    ChoiceGraph *graph = &proof->graph;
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
    proof.next->now = RAT_ZERO;
    tallies_clear(&search->condition, proof.next->tallies);
    key_set_add(&proof.reached, proof.next, proof.size);
    Answer answer = search_graph(&proof, effort);
    free(proof.next);
    key_set_free(&proof.reached);
    choice_graph_close(&proof.graph);
    performance_free(performance);
    return answer;
}
