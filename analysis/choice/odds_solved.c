// The chance of being at each node flows from the start through the graph's strongly connected
// components, in order. Only inside a component with a cycle are there equations to solve.
#include "analysis/choice/odds_solved.h"

#include "analysis/choice/chain_space.h"
#include "analysis/space/components.h"
#include "engine/base/heap.h"
#include "engine/net/enabling.h"

#include <math.h>

typedef struct {
    uint32_t first, count; // among `nodes`
    bool cyclic, bottom;
} ChainComponent;

typedef struct {
    ChoiceGraph graph;
    Space *space;
    SolverBudget *budget;
    VEC(ChainComponent) components; // each after those that it leads to
    Indices nodes;                  // component by component
    uint32_t *rank;                 // where each node stands among those
    bool has_cycle;
    bool *absorbs; // for each label: the flow stops on it
    double *mass;  // for each node
    MarkovChain chain;
    VEC(double) local;
} ChanceFlow;

static const BranchLabel *label_of(const ChanceFlow *flow, const Edge *branch) {
    return choice_graph_label(&flow->graph, branch->label);
}

// Breadth-first order follows the flow, and memory, better than the walk's own.
static void note_component(void *context, const Component *component) {
    ChanceFlow *flow = context;
    uint32_t first = (uint32_t)flow->nodes.count, count = (uint32_t)component->count;
    VEC_PUSH(flow->components,
             (ChainComponent){first, count, component->cyclic, component->bottom});
    VEC_APPEND(flow->nodes, component->items, count);
    if (count > 1)
        qsort(flow->nodes.items + first, count, sizeof(uint32_t), compare_indices);
    for (uint32_t i = first; i < first + count; i++)
        flow->rank[flow->nodes.items[i]] = i;
    flow->has_cycle |= component->cyclic;
}

static bool is_inside(const ChanceFlow *flow, const ChainComponent *component, uint32_t node) {
    return flow->rank[node] - component->first < component->count;
}

static void make_chain(ChanceFlow *flow, const ChainComponent *component) {
    MarkovChain *chain = &flow->chain;
    chain->steps.count = chain->ends.count = chain->exits.count = 0;
    for (uint32_t i = 0; i < component->count; i++) {
        Edges branches =
            choice_graph_branches(&flow->graph, flow->nodes.items[component->first + i]);
        double exit = 0;
        VEC_EACH (branch, branches) {
            double chance = choice_graph_chance(&flow->graph, branch);
            if (is_inside(flow, component, branch->target) && !flow->absorbs[branch->label])
                VEC_PUSH(chain->steps,
                         (MarkovStep){flow->rank[branch->target] - component->first, chance});
            else
                exit += chance;
        }
        VEC_PUSH(chain->ends, (uint32_t)chain->steps.count);
        VEC_PUSH(chain->exits, exit);
    }
    VEC_RESERVE(flow->local, component->count);
}

static double mass_in(const ChanceFlow *flow, const ChainComponent *component, const double *mass) {
    double total = 0;
    for (uint32_t i = 0; i < component->count; i++)
        total += mass[flow->nodes.items[component->first + i]];
    return total;
}

// Turns what enters a component that the chain leaves again into its visits, and passes it on.
static bool flow_through(ChanceFlow *flow, const ChainComponent *component, double *mass,
                         double *absorbed) {
    const uint32_t *nodes = flow->nodes.items + component->first;
    if (mass_in(flow, component, mass) == 0)
        return true;
    if (component->cyclic) {
        make_chain(flow, component);
        for (uint32_t i = 0; i < component->count; i++)
            flow->local.items[i] = mass[nodes[i]];
        if (!chain_visits(&flow->chain, flow->local.items, flow->budget))
            return false;
        for (uint32_t i = 0; i < component->count; i++)
            mass[nodes[i]] = flow->local.items[i];
    }
    for (uint32_t i = 0; i < component->count; i++) {
        Edges branches = choice_graph_branches(&flow->graph, nodes[i]);
        flow->budget->steps_left -= (int64_t)branches.count + 1;
        VEC_EACH (branch, branches) {
            double moved = mass[nodes[i]] * choice_graph_chance(&flow->graph, branch);
            if (flow->absorbs[branch->label])
                *absorbed += moved;
            else if (!component->cyclic || !is_inside(flow, component, branch->target))
                mass[branch->target] += moved;
        }
    }
    return flow->budget->steps_left >= 0;
}

// Leaves in each bottom component what comes to stay there, and elsewhere the visits.
static bool flow_to_bottom(ChanceFlow *flow, double *mass, double *absorbed) {
    for (size_t i = flow->components.count; i-- > 0;)
        if (!flow->components.items[i].bottom &&
            !flow_through(flow, &flow->components.items[i], mass, absorbed))
            return false;
    return !effort_cancelled(flow->budget->effort);
}

static bool flow_from_start(ChanceFlow *flow, double *absorbed) {
    memset(flow->mass, 0, flow->nodes.count * sizeof *flow->mass);
    flow->mass[0] = 1;
    return flow_to_bottom(flow, flow->mass, absorbed);
}

static void find_fates(ChanceFlow *flow, Odds *odds) {
    VEC_EACH (component, flow->components) {
        if (!component->bottom)
            continue;
        double *fate = &odds->endless;
        if (!component->cyclic) {
            const Marking *marking =
                space_marking(flow->space, flow->nodes.items[component->first]);
            fate = marking_is_final(marking)                                      ? &odds->ends
                   : binding_awaits_outside(&flow->graph.stepper.binder, marking) ? &odds->waits
                                                                                  : &odds->stuck;
        }
        *fate += mass_in(flow, component, flow->mass);
    }
    // Rounding must not turn a certainty into 0.9999999999999999.
    double total = odds->ends + odds->stuck + odds->waits + odds->endless;
    odds->ends /= total;
    odds->stuck /= total;
    odds->waits /= total;
    odds->endless /= total;
}

// The time that each visit adds flows on just as chance does.
static bool find_mean(ChanceFlow *flow, Odds *odds) {
    double *time = NEW(double, flow->nodes.count), total = 0, stopping = 0;
    VEC_EACH (component, flow->components)
        for (uint32_t i = 0; !component->bottom && i < component->count; i++) {
            uint32_t node = flow->nodes.items[component->first + i];
            Edges branches = choice_graph_branches(&flow->graph, node);
            VEC_EACH (branch, branches)
                time[branch->target] += flow->mass[node] *
                                        choice_graph_chance(&flow->graph, branch) *
                                        rat_to_double(label_of(flow, branch)->duration);
        }
    bool solved = flow_to_bottom(flow, time, &total);
    VEC_EACH (node, flow->space->dead) {
        total += time[*node];
        stopping += flow->mass[*node];
    }
    odds->mean = total / stopping;
    free(time);
    return solved;
}

// With no cycle, each node's components come in an order that serves for the longest route too.
static Rat extreme_length(const ChanceFlow *flow, int sign) {
    Rat *rest = NEW(Rat, flow->nodes.count);
    VEC_EACH (node, flow->nodes) {
        Edges branches = choice_graph_branches(&flow->graph, *node);
        Rat best = RAT_ZERO;
        VEC_EACH (branch, branches) {
            Rat length = rat_add(label_of(flow, branch)->duration, rest[branch->target]);
            best = branch == branches.items ? length : (sign > 0 ? rat_max : rat_min)(best, length);
        }
        rest[*node] = best;
    }
    Rat length = rest[0];
    free(rest);
    return length;
}

// By Dijkstra's method.
static Rat shortest_length(const ChanceFlow *flow) {
    Rat *soonest = NEW(Rat, flow->nodes.count), length = RAT_INVALID;
    Heap heap = {0};
    heap_push(&heap, soonest[0] = RAT_ZERO, 0);
    while (heap.count > 0 && !rat_valid(length)) {
        HeapEntry entry = heap_pop(&heap);
        Edges branches = choice_graph_branches(&flow->graph, entry.item);
        if (branches.count == 0)
            length = entry.key;
        if (rat_less(soonest[entry.item], entry.key))
            continue;
        VEC_EACH (branch, branches) {
            Rat then = rat_add(entry.key, label_of(flow, branch)->duration),
                *known = &soonest[branch->target];
            if (rat_valid(then) && (!rat_valid(*known) || rat_less(then, *known)))
                heap_push(&heap, *known = then, branch->target);
        }
    }
    VEC_FREE(heap);
    free(soonest);
    return length;
}

static bool find_lengths(ChanceFlow *flow, Odds *odds) {
    if (flow->space->dead.count == 0)
        return true;
    odds->shortest = flow->has_cycle ? shortest_length(flow) : extreme_length(flow, -1);
    odds->longest = flow->has_cycle ? RAT_INVALID : extreme_length(flow, 1);
    return find_mean(flow, odds);
}

// Adds to each transition's rate its firings a cycle in this component, times `weight`.
static bool add_rates(ChanceFlow *flow, const ChainComponent *component, double weight,
                      double *rates) {
    make_chain(flow, component);
    if (!chain_stationary(&flow->chain, flow->local.items, flow->budget))
        return false;
    double time = 0;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < component->count; i++) {
            Edges branches =
                choice_graph_branches(&flow->graph, flow->nodes.items[component->first + i]);
            VEC_EACH (branch, branches) {
                const BranchLabel *label = label_of(flow, branch);
                double taken = flow->local.items[i] * choice_graph_chance(&flow->graph, branch);
                time += pass == 0 ? taken * rat_to_double(label->duration) : 0;
                for (uint32_t j = 0; pass == 1 && j < label->fired_count; j++)
                    rates[label->fired[j]] += weight * taken / time;
            }
        }
    return true;
}

static bool find_rates(ChanceFlow *flow, Odds *odds) {
    double total = 0;
    VEC_EACH (component, flow->components)
        total += component->bottom && component->cyclic ? mass_in(flow, component, flow->mass) : 0;
    if (total > 0)
        odds->rates = NEW(double, flow->graph.net->transition_count);
    VEC_EACH (component, flow->components)
        if (total > 0 && component->bottom && component->cyclic &&
            !add_rates(flow, component, mass_in(flow, component, flow->mass) / total, odds->rates))
            return false;
    return true;
}

static bool absorbs_inside(ChanceFlow *flow, const ChainComponent *component) {
    for (uint32_t i = 0; i < component->count; i++) {
        Edges branches =
            choice_graph_branches(&flow->graph, flow->nodes.items[component->first + i]);
        flow->budget->steps_left -= (int64_t)branches.count;
        VEC_EACH (branch, branches)
            if (flow->absorbs[branch->label])
                return true;
    }
    return false;
}

static bool find_fires(ChanceFlow *flow, uint32_t transition, double *chance) {
    for (uint32_t i = 0; i < flow->graph.labels.keys.count; i++) {
        const BranchLabel *label = choice_graph_label(&flow->graph, i);
        flow->absorbs[i] = false;
        for (uint32_t j = 0; j < label->fired_count; j++)
            flow->absorbs[i] |= label->fired[j] == transition;
    }
    flow->budget->steps_left -= (int64_t)(flow->graph.labels.keys.count + flow->nodes.count);
    double fires = 0, never = 0;
    if (!flow_from_start(flow, &fires))
        return false;
    VEC_EACH (component, flow->components)
        if (component->bottom)
            *(absorbs_inside(flow, component) ? &fires : &never) +=
                mass_in(flow, component, flow->mass);
    *chance = fires / (fires + never);
    return true;
}

static bool find_all_fires(ChanceFlow *flow, Odds *odds) {
    size_t bottoms = 0;
    VEC_EACH (component, flow->components)
        bottoms += component->bottom;
    bool has_choice = flow->graph.branches.count + flow->space->dead.count > flow->nodes.count;
    for (uint32_t t = 0; t < flow->graph.net->transition_count; t++) {
        if (!bits_has(flow->space->fired, t))
            continue;
        odds->fires[t] = 1;
        bool certain = !has_choice || (bottoms == 1 && odds->rates && odds->rates[t] > 0);
        if (!certain && !find_fires(flow, t, &odds->fires[t]))
            return false;
    }
    return true;
}

static bool solve(ChanceFlow *flow, Odds *odds) {
    flow->rank = NEW(uint32_t, flow->space->count);
    flow->mass = NEW(double, flow->space->count);
    flow->absorbs = NEW(bool, flow->graph.labels.keys.count);
    double absorbed = 0;
    if (!components_walk(flow->space, &(ComponentWalk){.visit = note_component, .context = flow}) ||
        !flow_from_start(flow, &absorbed))
        return false;
    find_fates(flow, odds);
    return find_lengths(flow, odds) && find_rates(flow, odds) && find_all_fires(flow, odds);
}

Odds odds_solve(const Net *net, const Store *store, Feeder feeder, SolverBudget *budget) {
    Odds odds = {.mean = NAN, .fires = NEW(double, net->transition_count)};
    ChanceFlow flow = {.budget = budget};
    choice_graph_open(&flow.graph, net, store, feeder, NULL);
    flow.space = chain_space_new(&flow.graph, budget->effort);
    if (flow.graph.feed.places.count == 0 || flow.graph.feeds.kind != REPEAT_UNKNOWN)
        space_grow_to(flow.space, SIZE_MAX);
    odds.states = flow.space->count;
    odds.known = space_is_complete(flow.space) && solve(&flow, &odds);
    space_free(flow.space);
    choice_graph_close(&flow.graph);
    VEC_FREE(flow.components);
    VEC_FREE(flow.nodes);
    free(flow.rank);
    free(flow.mass);
    free(flow.absorbs);
    markov_chain_free(&flow.chain);
    VEC_FREE(flow.local);
    return odds;
}
