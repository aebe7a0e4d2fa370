#include "analysis/handover/poke.h"

#include "analysis/invariants.h"

#include <inttypes.h>

typedef struct {
    Handover *handover;
    const NetPlan *net;
    SubnetIndex where;
    Opening *opening;
    Failure *failure;
} Poking;

static const Place *poked_place(const Poking *poking) {
    return &poking->opening->cursor.state.net->places[poking->where.index];
}

static bool inject(const Poking *poking, Value colour, int64_t count) {
    const Place *place = poked_place(poking);
    if (!value_is_black(colour) && !place->coloured)
        return failure_set(poking->failure, NOWHERE,
                           "`%s` holds only black tokens; with `!input %s` it takes any",
                           place->name, place->name);
    int64_t added = state_add_tokens(&poking->opening->cursor.state, poking->where.index,
                                     store_adopt(poking->handover->store, colour), count);
    return added == count || failure_set(poking->failure, NOWHERE,
                                         "`%s` has room for %" PRId64 " more", place->name, added);
}

// The subnet with its held tokens put back, so that running firings can be called off.
static Carried unwind(const Poking *poking) {
    RunState frozen = {&poking->net->subnets, NEW(Opening, poking->net->subnets.count)};
    frozen.openings[poking->where.subnet] = *poking->opening;
    Carried carried = carried_gather(poking->opening->cursor.state.net, &frozen,
                                     poking->handover->at, poking->handover->store);
    free(frozen.openings);
    return carried;
}

static void rewind_with(const Poking *poking, Carried *carried) {
    opening_free(poking->opening);
    *poking->opening = carried_resume(carried, poking->handover->store);
}

// The latest running firing that holds a token of the place, or NULL.
static Firing *holder_of(const Carried *carried, uint32_t place) {
    Firing *holder = NULL;
    VEC_EACH (firing, carried->running)
        ARCS_EACH (arc, &carried->opening.cursor.state.net->transitions[firing->transition],
                   ARC_INPUT)
            if (arc->place == place && (!holder || !rat_less(firing->span.end, holder->span.end)))
                holder = firing;
    return holder;
}

static void call_off(Carried *carried, Firing *firing) {
    *firing = carried->running.items[--carried->running.count];
}

// Free tokens go first; after them, held ones, whose firings are called off.
static bool take_away(const Poking *poking, int64_t count, bool must_find) {
    uint32_t place = poking->where.index;
    State *state = &poking->opening->cursor.state;
    if (state->present.counts[place] == 0)
        return !must_find ||
               failure_set(poking->failure, NOWHERE, "`%s` is empty", poked_place(poking)->name);
    count -= state_remove_tokens(state, place, count);
    if (count == 0 || state->present.counts[place] == 0)
        return true;
    Carried carried = unwind(poking);
    for (int64_t left = count; left > 0 && holder_of(&carried, place); left--)
        call_off(&carried, holder_of(&carried, place));
    state_remove_tokens(&carried.opening.cursor.state, place, count);
    rewind_with(poking, &carried);
    return true;
}

// The token that `goto` moves is one whose move keeps every P-invariant, held rather than free.
// Failing that, it is the one held longest.
static uint32_t find_section(const Carried *carried, uint32_t target) {
    enum { CANDIDATES_MAX = 256 };
    const Marking *marking = &carried->opening.cursor.state.present;
    const Net *net = marking->net;
    int64_t *moved = memory_copied(marking->counts, net->place_count, sizeof *moved);
    InvariantBasis *basis = invariant_basis_new(net, DEFAULT_INVARIANT_LIMITS.steps);
    uint32_t best = NO_INDEX;
    int best_score = 0;
    Rat best_end = RAT_ZERO;
    for (uint32_t p = 0, tried = 0; p < net->place_count && tried < CANDIDATES_MAX; p++) {
        if (marking->counts[p] == 0 || place_is_open(&net->places[p]))
            continue;
        tried++;
        moved[p]--;
        moved[target]++;
        const Firing *holder = holder_of(carried, p);
        int score =
            2 * (basis && invariant_basis_agrees(basis, moved, marking->counts)) + (holder != NULL);
        moved[p]++;
        moved[target]--;
        if (score > best_score ||
            (score == best_score && holder && rat_less(best_end, holder->span.end))) {
            best = p;
            best_score = score;
            best_end = holder ? holder->span.end : RAT_ZERO;
        }
    }
    invariant_basis_free(basis);
    free(moved);
    return best;
}

static bool go_to(const Poking *poking) {
    Carried carried = unwind(poking);
    State *state = &carried.opening.cursor.state;
    uint32_t target = poking->where.index, section = find_section(&carried, target);
    bool moved = section != NO_INDEX;
    if (moved) {
        Value colour = marking_run(&state->present, section, 0).colour;
        if (holder_of(&carried, section))
            call_off(&carried, holder_of(&carried, section));
        state_remove_tokens(state, section, 1);
        moved = state_add_tokens(state, target, colour, 1) == 1;
    }
    if (moved) {
        rewind_with(poking, &carried);
        return true;
    }
    carried_free(&carried);
    return failure_set(
        poking->failure, NOWHERE,
        section == NO_INDEX
            ? "no section is running whose token could move to `%s`; `inject` adds one"
            : "`%s` is full",
        poked_place(poking)->name);
}

static bool fire(const Poking *poking) {
    State *state = &poking->opening->cursor.state;
    const Transition *transition = &state->net->transitions[poking->where.index];
    if (state->busy[poking->where.index])
        return failure_set(poking->failure, NOWHERE, "`%s` is still busy", transition->name);
    Stepper stepper = {.binder = {.net = state->net, .store = poking->handover->store}};
    state->round = OUT_OF_TURN;
    bool fired = state_try(state, &stepper, poking->where.index);
    state_end_round(state, &stepper);
    VEC_APPEND(poking->opening->sounding, stepper.fired.items, stepper.fired.count);
    *poking->failure = *stepper_failure(&stepper);
    stepper_free(&stepper);
    return fired && !poking->failure->failed;
}

bool handover_poke(Handover *handover, Poke poke, Failure *failure, const State **refused_in,
                   uint32_t *transition) {
    NetPlan *net = &handover->nets[poke.net];
    if (poke.kind == POKE_RESET) {
        for (size_t i = 0; i < net->subnets.count; i++)
            plan_from_top(handover, &net->plans[i], net->subnets.items[i].net);
        return true;
    }
    SubnetIndex where =
        (poke.kind == POKE_FIRE ? net->subnets.of_transition : net->subnets.of_place)[poke.node];
    SubnetPlan *plan = &net->plans[where.subnet];
    if (!plan->resumed)
        return failure_set(failure, NOWHERE, "this part of `%s` has failed; edit or reset it first",
                           net->subnets.whole->name);
    Poking poking = {handover, net, where, &plan->opening, failure};
    *plan = (SubnetPlan){SUBNET_POKED, plan->fingerprint, .resumed = true, .opening = plan->opening,
                         .earlier = EARLIER_LOOP};
    plan->opening.cursor.state.route.count = 0; // it was planned for other tokens
    *refused_in = &plan->opening.cursor.state;
    *transition = where.index;
    switch (poke.kind) {
    case POKE_INJECT:
        return inject(&poking, poke.colour, poke.count);
    case POKE_FIRE:
        return fire(&poking);
    case POKE_GOTO:
        return go_to(&poking);
    default:
        return take_away(&poking, poke.kind == POKE_CLEAR ? TOKENS_MAX : poke.count,
                         poke.kind == POKE_REMOVE);
    }
}
