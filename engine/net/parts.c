#include "engine/net/parts.h"

#include "engine/base/union_find.h"

static Parts parts_unfilled(const Net *net) {
    Parts parts = {.whole = net};
    parts.of_place = ARENA_NEW(&parts.arena, PartIndex, net->place_count);
    parts.of_transition = ARENA_NEW(&parts.arena, PartIndex, net->transition_count);
    return parts;
}

Parts parts_whole(const Net *net) {
    Parts parts = parts_unfilled(net);
    uint32_t most = MAX_OF(net->place_count, net->transition_count);
    uint32_t *same = ARENA_NEW(&parts.arena, uint32_t, most);
    for (uint32_t i = 0; i < most; i++)
        same[i] = i;
    for (uint32_t p = 0; p < net->place_count; p++)
        parts.of_place[p].index = p;
    for (uint32_t t = 0; t < net->transition_count; t++)
        parts.of_transition[t].index = t;
    parts.items = ARENA_NEW(&parts.arena, Part, 1);
    parts.items[parts.count++] = (Part){net, same, same};
    return parts;
}

// Nodes are numbered transitions first, so a set's least member is its first transition.
static void assign_parts(Parts *parts) {
    const Net *net = parts->whole;
    uint32_t transitions = net->transition_count, lonely = NO_INDEX;
    uint32_t *sets = sets_new((size_t)transitions + net->place_count);
    for (uint32_t t = 0; t < transitions; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_KINDS]; i++)
            sets_join(sets, t, transitions + net->transitions[t].arcs[i].place);
    for (uint32_t t = 0; t < transitions; t++) {
        uint32_t first = sets_find(sets, t);
        parts->of_transition[t].part =
            first == t ? (uint32_t)parts->count++ : parts->of_transition[first].part;
    }
    for (uint32_t p = 0; p < net->place_count; p++) {
        uint32_t first = sets_find(sets, transitions + p);
        if (first >= transitions && lonely == NO_INDEX)
            lonely = (uint32_t)parts->count++;
        parts->of_place[p].part = first < transitions ? parts->of_transition[first].part : lonely;
    }
    free(sets);
}

static void copy_nodes(Parts *parts, const Part *part) {
    Net *net = (Net *)part->net;
    Place *places = ARENA_NEW(&parts->arena, Place, net->place_count);
    Transition *transitions = ARENA_NEW(&parts->arena, Transition, net->transition_count);
    for (uint32_t p = 0; p < net->place_count; p++) {
        places[p] = parts->whole->places[part->places[p]];
        net->coloured |= places[p].coloured;
    }
    for (uint32_t t = 0; t < net->transition_count; t++) {
        transitions[t] = parts->whole->transitions[part->transitions[t]];
        uint32_t count = transitions[t].first_arc[ARC_KINDS];
        Arc *arcs = arena_copy(&parts->arena, transitions[t].arcs, count, sizeof *arcs);
        for (uint32_t i = 0; i < count; i++)
            arcs[i].place = parts->of_place[arcs[i].place].index;
        transitions[t].arcs = arcs;
    }
    net->places = places;
    net->transitions = transitions;
}

static void fill_parts(Parts *parts) {
    const Net *whole = parts->whole;
    Net *nets = ARENA_NEW(&parts->arena, Net, parts->count);
    parts->items = ARENA_NEW(&parts->arena, Part, parts->count);
    for (uint32_t p = 0; p < whole->place_count; p++)
        parts->of_place[p].index = nets[parts->of_place[p].part].place_count++;
    for (uint32_t t = 0; t < whole->transition_count; t++)
        parts->of_transition[t].index = nets[parts->of_transition[t].part].transition_count++;
    for (size_t i = 0; i < parts->count; i++) {
        nets[i].name = whole->name;
        nets[i].at = whole->at;
        nets[i].rules = whole->rules;
        parts->items[i] = (Part){&nets[i], ARENA_NEW(&parts->arena, uint32_t, nets[i].place_count),
                                 ARENA_NEW(&parts->arena, uint32_t, nets[i].transition_count)};
    }
    for (uint32_t p = 0; p < whole->place_count; p++)
        ((uint32_t *)parts->items[parts->of_place[p].part].places)[parts->of_place[p].index] = p;
    for (uint32_t t = 0; t < whole->transition_count; t++)
        ((uint32_t *)parts->items[parts->of_transition[t].part]
             .transitions)[parts->of_transition[t].index] = t;
    VEC_EACH (part, *parts)
        copy_nodes(parts, part);
}

Parts parts_connected(const Net *net) {
    if (rules_have_precedence(&net->rules))
        return parts_whole(net);
    Parts parts = parts_unfilled(net);
    assign_parts(&parts);
    if (parts.count <= 1) {
        parts_free(&parts);
        return parts_whole(net);
    }
    fill_parts(&parts);
    return parts;
}

Parts parts_performed(const Net *net) {
    return net->rules.timing == TIMING_EVENT ? parts_whole(net) : parts_connected(net);
}

void parts_free(Parts *parts) {
    arena_free(&parts->arena);
    *parts = (Parts){0};
}
