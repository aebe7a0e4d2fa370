#include "analysis/space/counter_abstraction.h"

#include "analysis/space/components.h"
#include "analysis/space/coverability.h"
#include "analysis/space/position.h"

#define NO_CEILING INT64_MAX

static void raise_for_formula(const Formula *formula, int64_t *ceilings) {
    bool rising = false, falling = false;
    for (uint32_t i = 0; i < formula->term_count; i++) {
        rising |= formula->terms[i].factor > 0;
        falling |= formula->terms[i].factor < 0;
    }
    bool exact = formula->kind == FORMULA_HAS || (rising && falling);
    for (uint32_t i = 0; formula_names_places(formula) && i < formula->term_count; i++) {
        int64_t *ceiling = &ceilings[formula->terms[i].index];
        *ceiling = exact ? NO_CEILING : MAX_OF(*ceiling, llabs(formula->bound) + 1);
    }
    for (uint32_t i = 0; i < formula->operand_count; i++)
        raise_for_formula(&formula->operands[i], ceilings);
}

static void raise_for_arcs(const Search *search, int64_t *ceilings) {
    const Net *net = search->net;
    int64_t *taken = NEW(int64_t, net->place_count);
    for (uint32_t t = 0; t < net->transition_count; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_OUTPUT]; i++) {
            const Arc *arc = &net->transitions[t].arcs[i];
            int64_t needed = arc->weight;
            // In one round, every transition may take its share.
            if (arc->kind == ARC_INPUT && search->view == VIEW_PLAYED)
                needed = taken[arc->place] = MIN_OF(taken[arc->place] + needed, TOKENS_MAX);
            if (arc->kind == ARC_RESET || arc->kind == ARC_COUNT || arc->colour ||
                net->places[arc->place].coloured)
                needed = NO_CEILING;
            ceilings[arc->place] = MAX_OF(ceilings[arc->place], needed);
        }
    free(taken);
}

int64_t *abstraction_ceilings(Space *probe, const Formula *formula) {
    const Net *net = probe->search.net;
    if (net_has_precedence(net))
        return NULL;
    int64_t *ceilings = NEW(int64_t, net->place_count);
    const int64_t *start = space_marking(probe, 0)->counts;
    for (uint32_t p = 0; p < net->place_count; p++)
        ceilings[p] = net->places[p].capacity != NO_CAPACITY
                          ? NO_CEILING
                          : MAX_OF(MAX_OF(start[p], net->places[p].final_count), 1) + 1;
    raise_for_arcs(&probe->search, ceilings);
    if (formula)
        raise_for_formula(formula, ceilings);
    Bits *passed = cover_growing_places(&probe->search);
    for (uint32_t state = 0; state < probe->count; state++) {
        const int64_t *counts = space_marking(probe, state)->counts;
        for (uint32_t p = 0; p < net->place_count; p++)
            if (counts[p] > ceilings[p])
                bits_add(passed, p);
    }
    bool any = false;
    for (uint32_t p = 0; p < net->place_count; p++) {
        ceilings[p] = bits_has(passed, p) && ceilings[p] != NO_CEILING ? ceilings[p] : 0;
        any |= ceilings[p] > 0;
    }
    free(passed);
    if (any)
        return ceilings;
    free(ceilings);
    return NULL;
}

static void name_component(void *names, const Component *component) {
    VEC_EACH (state, *component)
        ((uint32_t *)names)[*state] = component->items[0];
}

// Nothing falls from many, so a cycle through an overflow gains tokens each time round.
Bits *abstraction_unbounded(Space *space) {
    Bits *unbounded = bits_new(space->search.net->place_count);
    uint32_t *names = NEW(uint32_t, space->count);
    if (components_walk(space, &(ComponentWalk){.visit = name_component, .context = names}))
        VEC_EACH (overflow, space->overflows)
            if (names[overflow->source] == names[overflow->target])
                bits_add(unbounded, overflow->place);
    free(names);
    return unbounded;
}

// A place that was at many, and now holds anything from `least` to many.
struct Fall {
    uint32_t place;
    int64_t least;
};

static int64_t free_count(const Abstractor *abstractor, const State *state, uint32_t place) {
    return (abstractor->search->view == VIEW_PLAYED ? state->free : state->present).counts[place];
}

static void set_count(Abstractor *abstractor, uint32_t place, int64_t count) {
    State *state = &abstractor->state;
    if (abstractor->search->view == VIEW_PLAYED) {
        state_remove_tokens(state, place, state->free.counts[place]);
        state_add_tokens(state, place, BLACK, count);
    } else {
        marking_clear(&state->present, place);
        marking_add(&state->present, place, BLACK, count);
    }
}

void abstractor_start(Abstractor *abstractor, const State *before, const State *after) {
    const Search *search = abstractor->search;
    view_assign(search->view, &abstractor->state, after);
    abstractor->falls.count = abstractor->overflowed.count = 0;
    for (uint32_t p = 0; p < search->net->place_count; p++) {
        int64_t ceiling = search->ceilings[p], count = free_count(abstractor, after, p);
        if (ceiling == 0)
            continue;
        if (count > ceiling || search->net->places[p].coloured)
            set_count(abstractor, p, MIN_OF(count, ceiling));
        abstractor->abstracted |= count >= ceiling || search->net->places[p].coloured;
        if (free_count(abstractor, before, p) < ceiling)
            continue;
        if (count < ceiling)
            VEC_PUSH(abstractor->falls, (struct Fall){p, count});
        if (count > ceiling)
            VEC_PUSH(abstractor->overflowed, p);
    }
}

bool abstractor_next(Abstractor *abstractor) {
    VEC_EACH (fall, abstractor->falls) {
        int64_t count = free_count(abstractor, &abstractor->state, fall->place);
        bool wraps = count == abstractor->search->ceilings[fall->place];
        set_count(abstractor, fall->place, wraps ? fall->least : count + 1);
        if (!wraps)
            return true;
    }
    return false;
}

void abstractor_free(Abstractor *abstractor) {
    state_free(&abstractor->state);
    VEC_FREE(abstractor->falls);
    VEC_FREE(abstractor->overflowed);
}
