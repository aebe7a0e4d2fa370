#include "engine/net/colouring.h"

#include "engine/net/neighbours.h"

typedef struct {
    Place *places;
    Indices waiting;
} Spread;

static void colour_place(Spread *spread, uint32_t place) {
    if (spread->places[place].coloured)
        return;
    spread->places[place].coloured = true;
    VEC_PUSH(spread->waiting, place);
}

static bool takes_from(const Transition *transition, uint32_t place) {
    ARCS_EACH (arc, transition, ARC_INPUT)
        if (arc->place == place)
            return true;
    return false;
}

// Black tokens that are given back stay black, whatever else the firing carries.
static void colour_outputs(Spread *spread, const Transition *transition) {
    if (transition->settings.combinator == COMBINE_BLACK)
        return;
    ARCS_EACH (arc, transition, ARC_OUTPUT)
        if (!arc->colour && !takes_from(transition, arc->place))
            colour_place(spread, arc->place);
}

static void find_sources(Spread *spread, const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++) {
        const Place *place = &net->places[p];
        bool coloured = place_is_open(place);
        for (uint32_t i = 0; i < place->initial_runs; i++)
            coloured |= !value_is_black(place->initial[i].colour);
        if (coloured)
            colour_place(spread, p);
    }
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++) {
            const Arc *arc = &transition->arcs[i];
            if (arc->colour)
                colour_place(spread, arc->place);
            spread->places[arc->place].fifo |= arc->front;
            if (arc->kind == ARC_INPUT || (arc->colour && arc->kind != ARC_OUTPUT))
                spread->places[arc->place].colours_read = true;
        }
        Combinator combinator = transition->settings.combinator;
        if (combinator == COMBINE_COUNT || combinator == COMBINE_SUM || combinator == COMBINE_INC)
            colour_outputs(spread, transition);
    }
}

static bool is_plain(const Net *net, const Transition *transition) {
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++)
        if (net->places[transition->arcs[i].place].coloured)
            return false;
    return !transition->settings.guard && transition->settings.slot_count == 0;
}

void net_find_colours(Net *net, bool carried) {
    Spread spread = {.places = (Place *)net->places};
    for (uint32_t p = 0; p < net->place_count; p++)
        spread.places[p].coloured = false;
    find_sources(&spread, net);
    net->coloured = spread.waiting.count > 0;
    if (net->coloured && carried) {
        Neighbours takers = neighbours_of_places(net, 1U << ARC_INPUT);
        bool *carries = NEW(bool, net->transition_count);
        while (spread.waiting.count > 0) {
            IndexSlice transitions =
                neighbours_at(&takers, spread.waiting.items[--spread.waiting.count]);
            VEC_EACH (t, transitions) {
                if (!carries[*t])
                    colour_outputs(&spread, &net->transitions[*t]);
                carries[*t] = true;
            }
        }
        free(carries);
        neighbours_free(&takers);
    }
    VEC_FREE(spread.waiting);
    for (uint32_t t = 0; t < net->transition_count; t++)
        ((Transition *)net->transitions)[t].plain = is_plain(net, &net->transitions[t]);
}
