#include "engine/net/subnets.h"

#include "engine/base/union_find.h"
#include "engine/net/binding.h"

static Subnets subnets_unfilled(const Net *net) {
    Subnets subnets = {.whole = net};
    subnets.of_place = ARENA_NEW(&subnets.arena, SubnetIndex, net->place_count);
    subnets.of_transition = ARENA_NEW(&subnets.arena, SubnetIndex, net->transition_count);
    return subnets;
}

// The net as a single subnet.
static Subnets subnets_whole(const Net *net) {
    Subnets subnets = subnets_unfilled(net);
    uint32_t most = MAX_OF(net->place_count, net->transition_count);
    uint32_t *same = ARENA_NEW(&subnets.arena, uint32_t, most);
    for (uint32_t i = 0; i < most; i++)
        same[i] = i;
    for (uint32_t p = 0; p < net->place_count; p++)
        subnets.of_place[p].index = p;
    for (uint32_t t = 0; t < net->transition_count; t++)
        subnets.of_transition[t].index = t;
    subnets.items = ARENA_NEW(&subnets.arena, Subnet, 1);
    subnets.items[subnets.count++] = (Subnet){net, same, same};
    return subnets;
}

// Nodes are numbered transitions first, so a set's least member is its first transition.
static void assign_subnets(Subnets *subnets) {
    const Net *net = subnets->whole;
    uint32_t transitions = net->transition_count, lonely = NO_INDEX;
    uint32_t *sets = sets_new((size_t)transitions + net->place_count);
    for (uint32_t t = 0; t < transitions; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_KINDS]; i++)
            sets_join(sets, t, transitions + net->transitions[t].arcs[i].place);
    for (uint32_t t = 0; t < transitions; t++) {
        uint32_t first = sets_find(sets, t);
        subnets->of_transition[t].subnet =
            first == t ? (uint32_t)subnets->count++ : subnets->of_transition[first].subnet;
    }
    for (uint32_t p = 0; p < net->place_count; p++) {
        uint32_t first = sets_find(sets, transitions + p);
        if (first >= transitions && lonely == NO_INDEX)
            lonely = (uint32_t)subnets->count++;
        subnets->of_place[p].subnet =
            first < transitions ? subnets->of_transition[first].subnet : lonely;
    }
    free(sets);
}

static void copy_nodes(Subnets *subnets, const Subnet *subnet) {
    Net *net = (Net *)subnet->net;
    Place *places = ARENA_NEW(&subnets->arena, Place, net->place_count);
    Transition *transitions = ARENA_NEW(&subnets->arena, Transition, net->transition_count);
    for (uint32_t p = 0; p < net->place_count; p++) {
        places[p] = subnets->whole->places[subnet->places[p]];
        net->coloured |= places[p].coloured;
    }
    for (uint32_t t = 0; t < net->transition_count; t++) {
        transitions[t] = subnets->whole->transitions[subnet->transitions[t]];
        uint32_t count = transitions[t].first_arc[ARC_KINDS];
        Arc *arcs = arena_copy(&subnets->arena, transitions[t].arcs, count, sizeof *arcs);
        for (uint32_t i = 0; i < count; i++)
            arcs[i].place = subnets->of_place[arcs[i].place].index;
        transitions[t].arcs = arcs;
    }
    net->places = places;
    net->transitions = transitions;
}

static void fill_subnets(Subnets *subnets) {
    const Net *whole = subnets->whole;
    Net *nets = ARENA_NEW(&subnets->arena, Net, subnets->count);
    subnets->items = ARENA_NEW(&subnets->arena, Subnet, subnets->count);
    for (uint32_t p = 0; p < whole->place_count; p++)
        subnets->of_place[p].index = nets[subnets->of_place[p].subnet].place_count++;
    for (uint32_t t = 0; t < whole->transition_count; t++)
        subnets->of_transition[t].index = nets[subnets->of_transition[t].subnet].transition_count++;
    for (size_t i = 0; i < subnets->count; i++) {
        nets[i].name = whole->name;
        nets[i].at = whole->at;
        nets[i].rules = whole->rules;
        nets[i].piece = whole->piece;
        subnets->items[i] =
            (Subnet){&nets[i], ARENA_NEW(&subnets->arena, uint32_t, nets[i].place_count),
                     ARENA_NEW(&subnets->arena, uint32_t, nets[i].transition_count)};
    }
    for (uint32_t p = 0; p < whole->place_count; p++)
        ((uint32_t *)subnets->items[subnets->of_place[p].subnet]
             .places)[subnets->of_place[p].index] = p;
    for (uint32_t t = 0; t < whole->transition_count; t++)
        ((uint32_t *)subnets->items[subnets->of_transition[t].subnet]
             .transitions)[subnets->of_transition[t].index] = t;
    VEC_EACH (subnet, *subnets)
        copy_nodes(subnets, subnet);
}

static Subnets split(const Net *net) {
    Subnets subnets = subnets_unfilled(net);
    assign_subnets(&subnets);
    if (subnets.count <= 1) {
        subnets_free(&subnets);
        return subnets_whole(net);
    }
    fill_subnets(&subnets);
    return subnets;
}

Subnets subnets_connected(const Net *net) {
    return net_has_precedence(net) ? subnets_whole(net) : split(net);
}

Subnets subnets_performed(const Net *net) {
    return net->rules.timing == TIMING_EVENT || net->controller ? subnets_whole(net) : split(net);
}

void subnets_free(Subnets *subnets) {
    arena_free(&subnets->arena);
    *subnets = (Subnets){0};
}

bool *subnets_mentioned(const Subnets *subnets, const Formula *formula) {
    const Net *net = subnets->whole;
    bool *places = NEW(bool, net->place_count), *transitions = NEW(bool, net->transition_count);
    bool *mentioned = NEW(bool, subnets->count);
    formula_flag_nodes(formula, places, transitions);
    for (uint32_t p = 0; p < net->place_count; p++)
        mentioned[subnets->of_place[p].subnet] |= places[p];
    for (uint32_t t = 0; t < net->transition_count; t++)
        mentioned[subnets->of_transition[t].subnet] |= transitions[t];
    free(places);
    free(transitions);
    return mentioned;
}
