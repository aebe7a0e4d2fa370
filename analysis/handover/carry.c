#include "analysis/handover/carry.h"

#include "analysis/handover/recolour.h"
#include "analysis/invariants.h"

static bool lasts(const Net *net, uint32_t transition) {
    return net->rules.timing == TIMING_TIMED && net->transitions[transition].settings.duration;
}

static bool is_running_at(const Net *net, const Firing *firing, Rat time) {
    return lasts(net, firing->transition) &&
           rat_less(time, rat_add(firing->at, rat_sub(firing->span.end, firing->span.begin)));
}

// The held tokens that no input arc accounts for are a reset arc's, and are not put back.
static int64_t held_by_resets(const Opening *opening, uint32_t place) {
    const State *state = &opening->cursor.state;
    int64_t held = state->present.counts[place] - state->free.counts[place];
    for (size_t i = 0; held > 0 && i < opening->sounding.count; i++)
        ARCS_EACH (arc, &state->net->transitions[opening->sounding.items[i].transition], ARC_INPUT)
            if (arc->place == place &&
                is_running_at(state->net, &opening->sounding.items[i], state->now))
                held -= arc->weight;
    return held;
}

static void gather_tokens(Carried *carried, const RunState *old, Recolouring *recolouring) {
    Cursor *cursor = &carried->opening.cursor;
    const Net *net = cursor->state.net;
    for (uint32_t p = 0; p < net->place_count; p++) {
        uint32_t namesake = net_find_place(old->subnets->whole, net->places[p].name);
        if (namesake == NO_INDEX)
            continue;
        SubnetIndex where = old->subnets->of_place[namesake];
        const Cursor *was = &old->openings[where.subnet].cursor;
        if (!was->state.net)
            continue;
        carried->places_in_common++;
        marking_clear(&cursor->state.present, p);
        recolouring_copy(recolouring, &was->state.present, where.index, &cursor->state.present, p);
        for (int64_t left = held_by_resets(&old->openings[where.subnet], where.index); left > 0;) {
            TokenRun oldest = marking_run(&cursor->state.present, p, 0);
            marking_remove(&cursor->state.present, p, oldest.colour, MIN_OF(left, oldest.count));
            left -= oldest.count;
        }
        if (!value_is_black(was->state.net->places[where.index].feed)) {
            cursor->fed_from = was->fed_from;
            cursor->fed_inclusive = was->fed_inclusive;
        }
    }
    marking_assign(&cursor->state.free, &cursor->state.present);
}

static void gather_firing(Carried *carried, Firing firing, bool is_running,
                          Recolouring *recolouring) {
    const State *state = &carried->opening.cursor.state;
    const Expr *emit = state->net->transitions[firing.transition].settings.emit;
    if (is_running) {
        VEC_PUSH(carried->running, firing);
        return;
    }
    firing.emit = !emit                         ? BLACK
                  : emit->kind == EXPR_CONSTANT ? emit->constant
                                                : recolouring_apply(recolouring, firing.emit);
    firing.pattern =
        value_is_black(firing.pattern) ? BLACK : recolouring_apply(recolouring, firing.pattern);
    VEC_PUSH(carried->opening.sounding, firing);
}

// A rule that is still there keeps its deadline. A new one counts from now.
static void gather_timers(State *state, const State *old) {
    const Controller *now = state->net->controller, *then = old->net->controller;
    for (uint32_t i = 0; now && then && i < now->rule_count; i++)
        for (uint32_t j = 0; j < then->rule_count; j++)
            if (now->rules[i].hash == then->rules[j].hash)
                state->timers[i] = old->timers[j];
}

// `now_is` gives each of the old subnet's transitions its index in the new one, or NO_INDEX.
static void gather_firings(Carried *carried, const Opening *was, const uint32_t *now_is,
                           Recolouring *recolouring) {
    State *state = &carried->opening.cursor.state;
    const State *old = &was->cursor.state;
    VEC_EACH (firing, was->sounding) {
        Firing renamed = *firing;
        if ((renamed.transition = now_is[firing->transition]) != NO_INDEX)
            gather_firing(carried, renamed, is_running_at(old->net, firing, old->now), recolouring);
    }
    VEC_EACH (due, old->dues)
        if (due->kind == DUE_READY && now_is[due->index] != NO_INDEX &&
            !lasts(old->net, due->index))
            VEC_PUSH(carried->busy, (Due){due->at, DUE_READY, now_is[due->index], BLACK, 1});
    for (uint32_t t = 0; t < old->net->transition_count; t++)
        if (now_is[t] != NO_INDEX)
            state->last_fired[now_is[t]] = old->last_fired[t];
    state->stamps = MAX_OF(state->stamps, old->stamps);
    gather_timers(state, old);
}

Carried carried_gather(const Net *subnet, const RunState *old, Rat time, Store *store) {
    State state = state_initial(subnet);
    state.now = time;
    Carried carried = {.opening.cursor = cursor_start(state)};
    carried.opening.cursor.next = net_first_instant(subnet, time);
    Recolouring recolouring = recolouring_between(old->subnets->whole, subnet, store);
    gather_tokens(&carried, old, &recolouring);
    uint32_t **now_is = NEW(uint32_t *, old->subnets->count);
    for (uint32_t t = 0; t < subnet->transition_count; t++) {
        uint32_t namesake = net_find_transition(old->subnets->whole, subnet->transitions[t].name);
        if (namesake == NO_INDEX)
            continue;
        SubnetIndex where = old->subnets->of_transition[namesake];
        size_t count = old->subnets->items[where.subnet].net->transition_count;
        if (!now_is[where.subnet])
            now_is[where.subnet] = memset(NEW(uint32_t, count), 0xFF, count * sizeof(uint32_t));
        now_is[where.subnet][where.index] = t;
    }
    for (size_t i = 0; i < old->subnets->count; i++) {
        if (now_is[i] && old->openings[i].cursor.state.net)
            gather_firings(&carried, &old->openings[i], now_is[i], &recolouring);
        free(now_is[i]);
    }
    free(now_is);
    recolouring_free(&recolouring);
    return carried;
}

// False if that is unknown.
static bool counts_are_equivalent(const Net *net, const int64_t *counts,
                                  const int64_t *other_counts) {
    InvariantBasis *basis = invariant_basis_new(net, DEFAULT_INVARIANT_LIMITS.steps);
    if (!basis)
        return false;
    bool agree = invariant_basis_agrees(basis, counts, other_counts);
    invariant_basis_free(basis);
    return agree;
}

bool carried_fits(const Carried *carried) {
    const Marking *marking = &carried->opening.cursor.state.present;
    const Net *net = marking->net;
    bool fits = carried->places_in_common > 0;
    for (uint32_t p = 0; p < net->place_count; p++)
        fits &= marking->counts[p] <= net->places[p].capacity;
    Marking initial = marking_initial(net);
    fits = fits && counts_are_equivalent(net, marking->counts, initial.counts);
    marking_free(&initial);
    return fits;
}

// A firing that is under way has passed its tests, so it is made again without them.
static Transition without_tests(Transition transition, Arena *arena) {
    const Transition original = transition;
    Arc *arcs = ARENA_NEW(arena, Arc, original.first_arc[ARC_KINDS]);
    uint32_t count = 0;
    for (int kind = 0; kind < ARC_KINDS; kind++) {
        transition.first_arc[kind] = count;
        ARCS_EACH (arc, &original, kind)
            if (kind != ARC_INHIBITOR && kind != ARC_RESET && (kind != ARC_READ || arc->colour))
                arcs[count++] = *arc;
    }
    transition.first_arc[ARC_KINDS] = count;
    transition.arcs = arcs;
    if (arc_count(&original, ARC_COUNT) > 0)
        transition.settings.guard = NULL;
    return transition;
}

static int by_instant(const void *left, const void *right) {
    const Firing *a = left, *b = right;
    int order = rat_compare(a->at, b->at);
    return order != 0             ? order
           : a->round != b->round ? COMPARE(a->round, b->round)
                                  : COMPARE(a->transition, b->transition);
}

static void fire_again(Carried *carried, Stepper *stepper) {
    State *state = &carried->opening.cursor.state;
    const Net *net = state->net;
    Arena arena = {0};
    Net lenient = *net;
    Transition *transitions =
        arena_copy(&arena, net->transitions, net->transition_count, sizeof *transitions);
    lenient.transitions = transitions;
    stepper->binder.net = &lenient;
    VEC_SORT(carried->running, by_instant);
    VEC_EACH (firing, carried->running) {
        transitions[firing->transition] =
            without_tests(net->transitions[firing->transition], &arena);
        state->now = firing->at;
        state->round = firing->round;
        state->busy[firing->transition] = false;
        state_try(state, stepper, firing->transition);
        state_end_round(state, stepper);
        stepper->binder.budget.failure.failed = false;
    }
    stepper->binder.net = net;
    arena_free(&arena);
}

Opening carried_resume(Carried *carried, Store *store) {
    Opening *opening = &carried->opening;
    State *state = &opening->cursor.state;
    Stepper stepper = {.binder = {.net = state->net, .store = store}};
    Rat time = state->now, *timers = state->timers;
    state->timers = NULL; // going back over what is under way takes none of their time
    if (state->net->rules.timing == TIMING_TIMED) {
        fire_again(carried, &stepper);
        VEC_ASSIGN(stepper.deferred, carried->busy);
        state_end_round(state, &stepper);
    }
    // A section that the edit has made shorter than it has already been ends now.
    while (state->dues.count > 0 && rat_less(state->dues.items[0].at, time))
        state_advance(state, &stepper, state->dues.items[0].at);
    state_advance(state, &stepper, time);
    state->timers = timers;
    VEC_EACH (due, state->dues)
        if (due->kind == DUE_READY)
            state->busy[due->index] = true;
    VEC_APPEND(opening->sounding, stepper.fired.items, stepper.fired.count);
    VEC_SORT(opening->sounding, by_instant);
    stepper_free(&stepper);
    VEC_FREE(carried->running);
    VEC_FREE(carried->busy);
    return *opening;
}

void carried_free(Carried *carried) {
    opening_free(&carried->opening);
    VEC_FREE(carried->running);
    VEC_FREE(carried->busy);
}
