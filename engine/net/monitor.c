#include "engine/net/monitor.h"

typedef struct {
    const State *state;
    Binder *binder;
    const Firing *fired;
    size_t fired_count;
} Sighting;

static bool is_enabled(const Sighting *sighting, uint32_t transition) {
    const State *state = sighting->state;
    return binding_oldest(sighting->binder, transition,
                          (Supply){&state->free, &state->present, state->claimed}) != NULL;
}

static bool is_firing(const Sighting *sighting, uint32_t transition) {
    for (size_t i = 0; i < sighting->fired_count; i++)
        if (sighting->fired[i].transition == transition)
            return true;
    return state_is_running(sighting->state, transition);
}

static bool is_dead(const Sighting *sighting) {
    bool dead = sighting->state->dues.count == 0;
    for (uint32_t t = 0; dead && t < sighting->state->net->transition_count; t++)
        dead = !is_enabled(sighting, t);
    return dead;
}

static bool is_at_most(const Marking *marking, const Formula *atom) {
    __int128 sum = 0;
    for (uint32_t i = 0; i < atom->term_count; i++)
        sum += (__int128)atom->terms[i].factor * marking->counts[atom->terms[i].index];
    return sum <= atom->bound;
}

static bool holds_of(const Sighting *sighting, const Formula *atom, uint32_t node) {
    if (atom->kind == FORMULA_HAS)
        return marking_count_colour(&sighting->state->present, node, atom->colour) > 0;
    return atom->kind == FORMULA_ENABLED ? is_enabled(sighting, node) : is_firing(sighting, node);
}

static bool holds(const Sighting *sighting, const Formula *formula) {
    assert(formula->kind < FORMULA_EX);
    switch (formula->kind) {
    case FORMULA_NOT:
        return !holds(sighting, formula->operands);
    case FORMULA_AND:
    case FORMULA_OR: {
        bool decisive = formula->kind == FORMULA_OR;
        for (uint32_t i = 0; i < formula->operand_count; i++)
            if (holds(sighting, &formula->operands[i]) == decisive)
                return decisive;
        return !decisive;
    }
    case FORMULA_DEAD:
        return is_dead(sighting);
    case FORMULA_HAS:
    case FORMULA_ENABLED:
    case FORMULA_FIRING:
        for (uint32_t i = 0; i < formula->term_count; i++)
            if (holds_of(sighting, formula, formula->terms[i].index))
                return true;
        return false;
    case FORMULA_FINAL:
        return marking_is_final(&sighting->state->present);
    case FORMULA_AT_MOST:
        return is_at_most(&sighting->state->present, formula);
    default:
        return formula->kind == FORMULA_TRUE;
    }
}

bool state_satisfies(const State *state, Binder *binder, const Formula *formula) {
    return holds(&(Sighting){state, binder, NULL, 0}, formula);
}

// Returns whether the rule is broken. A deadline that has been missed is set afresh, so that a net
// which a poke has thrown off comes back to its rules.
static bool observe_deadline(const Sighting *sighting, const KeptRule *rule, Rat *timer) {
    bool missed = rat_less(*timer, RAT_ZERO);
    bool starts = missed || (!rat_valid(*timer) && rule->kind == KEEP_RESPONSE &&
                             !holds(sighting, &rule->unless));
    if (starts)
        *timer = rule->bound;
    if (rat_valid(*timer) && holds(sighting, &rule->wanted))
        *timer = RAT_INVALID;
    return missed;
}

static Observation observe(State *state, Binder *binder, const Firing *fired, size_t fired_count) {
    const Controller *controller = state->net->controller;
    Sighting sighting = {state, binder, fired, fired_count};
    Observation seen = {0};
    for (uint32_t i = 0; i < controller->rule_count; i++) {
        const KeptRule *rule = &controller->rules[i];
        Rat *timer = &state->timers[i];
        bool broken = false;
        switch (rule->kind) {
        case KEEP_ALWAYS:
            broken = !holds(&sighting, &rule->wanted);
            break;
        case KEEP_AT_FIRST:
            if (rat_less(*timer, RAT_ZERO))
                *timer = RAT_INVALID;
            broken = rat_valid(*timer) && !holds(&sighting, &rule->wanted);
            break;
        case KEEP_REACHABLE:
            seen.met |= (uint32_t)holds(&sighting, &rule->wanted) << i;
            break;
        case KEEP_DEADLINE:
        case KEEP_RESPONSE:
            broken = observe_deadline(&sighting, rule, timer);
            break;
        }
        seen.broken |= (uint32_t)broken << i;
    }
    return seen;
}

Observation monitor_observe(State *state, Binder *binder) {
    return observe(state, binder, NULL, 0);
}

// A firing lasts only its instant, so the time just after it can start a timer or break a rule with
// a bound. It comes too late for a bound that ends now.
static uint32_t observe_interval(State *state, Binder *binder) {
    const Controller *controller = state->net->controller;
    Sighting sighting = {state, binder, NULL, 0};
    uint32_t broken = 0;
    for (uint32_t i = 0; i < controller->rule_count; i++) {
        const KeptRule *rule = &controller->rules[i];
        if (!rat_valid(rule->bound) || rat_equal(state->timers[i], RAT_ZERO))
            continue;
        if (rule->kind != KEEP_AT_FIRST)
            observe_deadline(&sighting, rule, &state->timers[i]);
        else if (rat_valid(state->timers[i]) && !holds(&sighting, &rule->wanted))
            broken |= UINT32_C(1) << i;
    }
    return broken;
}

Observation monitor_advance(State *state, Stepper *stepper, Rat instant) {
    size_t dues = state->dues.count;
    uint32_t broken = observe_interval(state, &stepper->binder);
    state_advance(state, stepper, instant);
    Observation seen =
        state->dues.count < dues ? monitor_observe(state, &stepper->binder) : (Observation){0};
    return (Observation){seen.broken | broken, seen.met};
}

Observation monitor_move_on(State *state, Stepper *stepper, const Firing *fired,
                            size_t fired_count) {
    assert(fired_count > 0 || state->dues.count > 0);
    if (fired_count == 0)
        return monitor_advance(state, stepper, state_next_instant(state));
    Observation seen = observe(state, &stepper->binder, fired, fired_count);
    if (state->net->rules.timing != TIMING_TIMED)
        seen.broken |= monitor_advance(state, stepper, state_next_instant(state)).broken;
    return seen;
}

Observation monitor_observe_end(State *state, Binder *binder) {
    const Controller *controller = state->net->controller;
    Observation seen = monitor_observe(state, binder);
    for (uint32_t i = 0; i < controller->rule_count; i++)
        if (controller->rules[i].kind != KEEP_AT_FIRST && rat_valid(state->timers[i]))
            seen.broken |= UINT32_C(1) << i;
    return seen;
}

bool monitor_is_winning(const State *state, Stepper *stepper) {
    uint64_t hash = state_hash(state, &stepper->key);
    return state_hashes_has(&state->net->controller->winning, hash) ||
           state_hashes_has(&stepper->also_winning, hash);
}
