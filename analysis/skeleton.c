#include "analysis/skeleton.h"

#include "analysis/space/effects.h"
#include "engine/net/enabling.h"

typedef struct {
    const Net *net;
    View view;
    OpenArcs open_arcs;
    Neighbours givers;
    VEC(Value) slots; // of one transition
    VEC(Arc) arcs;
} Eraser;

// Whether the pattern only names things, each for the first time. Marks those names as taken.
static bool only_binds(const Expr *pattern, Value *slots) {
    if (pattern->kind == EXPR_SLOT) {
        bool fresh = value_is_black(slots[pattern->slot]);
        slots[pattern->slot] = UNBOUND;
        return fresh;
    }
    for (uint32_t i = 0; i < pattern->operand_count; i++)
        if (!only_binds(&pattern->operands[i], slots))
            return false;
    return pattern->kind == EXPR_TUPLE;
}

static bool value_fits(const Expr *pattern, Value value) {
    if (pattern->kind == EXPR_SLOT)
        return true;
    bool fits = value_is(value, VALUE_TUPLE) && value.object->op == 0 &&
                value.object->count == pattern->operand_count;
    for (uint32_t i = 0; fits && i < pattern->operand_count; i++)
        fits = value_fits(&pattern->operands[i], value.object->items[i]);
    return fits;
}

// `made` is an output arc's colour, or NULL for one that is carried over.
static bool result_fits(const Expr *pattern, const Expr *made) {
    if (pattern->kind == EXPR_SLOT)
        return true;
    if (made && made->kind == EXPR_CONSTANT)
        return value_fits(pattern, made->constant);
    bool fits = made && made->kind == EXPR_TUPLE && made->operand_count == pattern->operand_count;
    for (uint32_t i = 0; fits && i < pattern->operand_count; i++)
        fits = result_fits(&pattern->operands[i], &made->operands[i]);
    return fits;
}

// Whether whatever the place can come to hold has the shape that the arc takes apart.
static bool every_token_fits(const Eraser *eraser, const Arc *taker) {
    const Place *place = &eraser->net->places[taker->place];
    if (taker->colour->kind == EXPR_SLOT || place_is_open(place))
        return true;
    for (uint32_t i = 0; i < place->initial_runs; i++)
        if (!value_fits(taker->colour, place->initial[i].colour))
            return false;
    IndexSlice givers = neighbours_at(&eraser->givers, taker->place);
    VEC_EACH (giver, givers)
        ARCS_EACH (arc, &eraser->net->transitions[*giver], ARC_OUTPUT)
            if (arc->place == taker->place && !result_fits(taker->colour, arc->colour))
                return false;
    return true;
}

static bool is_dropped(const Eraser *eraser, const Arc *arc) {
    return eraser->open_arcs == DROP_OPEN_ARCS && place_is_open(&eraser->net->places[arc->place]);
}

// Whether its arcs take any tokens at all. Leaves UNBOUND the slots that the skeleton lacks.
static bool arcs_ignore_colour(Eraser *eraser, const Transition *transition) {
    eraser->slots.count = 0;
    for (uint32_t i = 0; i < transition->settings.slot_count; i++)
        VEC_PUSH(eraser->slots, BLACK);
    ARCS_EACH (arc, transition, ARC_COUNT)
        eraser->slots.items[arc->weight] = is_dropped(eraser, arc) ? UNBOUND : value_int(0);
    for (uint32_t i = 0; i < transition->first_arc[ARC_RESET]; i++) {
        const Arc *arc = &transition->arcs[i];
        if (arc->colour &&
            (arc->weight != 1 || arc->kind == ARC_INHIBITOR || arc->front ||
             !only_binds(arc->colour, eraser->slots.items) || !every_token_fits(eraser, arc)))
            return false;
    }
    return true;
}

// Keeps what decides firings in the view. False if that depends on a colour.
static bool erase_settings(const Eraser *eraser, Settings *settings) {
    settings->emit = settings->delay = settings->transform = NULL;
    settings->combinator = COMBINE_DEFAULT;
    if (eraser->view == VIEW_ORDERS || eraser->net->rules.timing != TIMING_TIMED)
        settings->duration = NULL;
    if (eraser->view == VIEW_ORDERS || eraser->net->rules.conflict != CONFLICT_RANDOM)
        settings->weight = NULL;
    const Expr *kept[] = {settings->guard, settings->duration, settings->weight};
    bool counts = false;
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        if (kept[i] && expr_needs_unbound(kept[i], eraser->slots.items))
            return false;
        counts |= kept[i] && kept[i]->kind != EXPR_CONSTANT;
    }
    if (!counts)
        settings->slot_count = 0;
    return true;
}

static int compare_arcs(const void *left, const void *right) {
    const Arc *a = left, *b = right;
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->place, b->place);
}

// A black place has at most one arc of each kind to a transition.
static bool erase_arcs(Eraser *eraser, Transition *transition, Arena *arena) {
    eraser->arcs.count = 0;
    VEC_APPEND(eraser->arcs, transition->arcs, transition->first_arc[ARC_KINDS]);
    VEC_SORT(eraser->arcs, compare_arcs);
    Arc *arcs = ARENA_NEW(arena, Arc, eraser->arcs.count);
    uint32_t count = 0;
    memset(transition->first_arc, 0, sizeof transition->first_arc);
    VEC_EACH (arc, eraser->arcs) {
        bool open = place_is_open(&eraser->net->places[arc->place]);
        bool repeats = arc > eraser->arcs.items && compare_arcs(arc - 1, arc) == 0;
        if (open ? arc_outgrows_place(eraser->net, arc) || (repeats && arc->kind != ARC_COUNT)
                 : repeats && arc->kind >= ARC_READ && arc->kind <= ARC_RESET)
            return false;
        if (is_dropped(eraser, arc) ||
            (arc->kind == ARC_COUNT && transition->settings.slot_count == 0))
            continue;
        if (repeats && arc->kind != ARC_COUNT)
            arcs[count - 1].weight += arc->weight;
        else
            arcs[count++] = (Arc){arc->kind, arc->place, arc->weight, .at = arc->at};
        for (ArcKind later = arc->kind + 1; later <= ARC_KINDS; later++)
            transition->first_arc[later] = count;
    }
    transition->arcs = arcs;
    transition->plain = !transition->settings.guard && transition->settings.slot_count == 0;
    return true;
}

static void erase_place(const Eraser *eraser, Place *place, Arena *arena) {
    if (eraser->open_arcs == DROP_OPEN_ARCS && place_is_open(place))
        *place = (Place){.name = place->name, .at = place->at, .capacity = NO_CAPACITY};
    place->initial =
        arena_copy(arena, &(TokenRun){BLACK, place->initial_count}, 1, sizeof(TokenRun));
    place->initial_runs = place->initial_count > 0;
    place->coloured = place->colours_read = false;
}

Net *skeleton_new(const Search *search, OpenArcs open_arcs) {
    const Net *net = search->net;
    if (net->rules.model || search->start ||
        !(net->coloured || (open_arcs == DROP_OPEN_ARCS && net_has_open_place(net))))
        return NULL;
    Eraser eraser = {net, search->view, open_arcs,
                     .givers = neighbours_of_places(net, 1U << ARC_OUTPUT)};
    Net *skeleton = memory_copied(net, 1, sizeof *net);
    Arena *arena = &skeleton->arena;
    *arena = (Arena){0};
    Place *places = arena_copy(arena, net->places, net->place_count, sizeof *places);
    Transition *transitions =
        arena_copy(arena, net->transitions, net->transition_count, sizeof *transitions);
    skeleton->places = places;
    skeleton->transitions = transitions;
    skeleton->coloured = false;
    for (uint32_t p = 0; p < net->place_count; p++)
        erase_place(&eraser, &places[p], arena);
    bool faithful = true;
    for (uint32_t t = 0; faithful && t < net->transition_count; t++)
        faithful = arcs_ignore_colour(&eraser, &transitions[t]) &&
                   erase_settings(&eraser, &transitions[t].settings) &&
                   erase_arcs(&eraser, &transitions[t], arena);
    neighbours_free(&eraser.givers);
    VEC_FREE(eraser.slots);
    VEC_FREE(eraser.arcs);
    if (faithful)
        return skeleton;
    skeleton_free(skeleton);
    return NULL;
}

void skeleton_free(Net *skeleton) {
    if (skeleton)
        arena_free(&skeleton->arena);
    free(skeleton);
}

void transition_disable(Transition *transition, const Net *net, const Arc *never) {
    transition->settings = (Settings){0};
    transition->plain = !net->places[never->place].coloured;
    transition->arcs = never;
    for (ArcKind kind = 0; kind <= ARC_KINDS; kind++)
        transition->first_arc[kind] = kind > ARC_INHIBITOR;
}
