#include "engine/net/monitor.h"

typedef struct {
    const State *state;
    Binder *binder;
    const Firing *fired;
    size_t fired_count;
} Moment;

static bool is_enabled(const Moment *moment, uint32_t transition) {
    const State *state = moment->state;
    return binding_oldest(moment->binder, transition,
                          (Supply){&state->free, &state->present, state->claimed}) != NULL;
}

static bool is_firing(const Moment *moment, uint32_t transition) {
    for (size_t i = 0; i < moment->fired_count; i++)
        if (moment->fired[i].transition == transition)
            return true;
    return state_is_running(moment->state, transition);
}

static bool is_dead(const Moment *moment) {
    bool dead = moment->state->dues.count == 0;
    for (uint32_t t = 0; dead && t < moment->state->net->transition_count; t++)
        dead = !is_enabled(moment, t);
    return dead;
}

static bool is_at_most(const Marking *marking, const Formula *atom) {
    __int128 sum = 0;
    for (uint32_t i = 0; i < atom->term_count; i++)
        sum += (__int128)atom->terms[i].factor * marking->counts[atom->terms[i].index];
    return sum <= atom->bound;
}

static bool holds_of(const Moment *moment, const Formula *atom, uint32_t node) {
    if (atom->kind == FORMULA_HAS)
        return marking_count_colour(&moment->state->present, node, atom->colour) > 0;
    return atom->kind == FORMULA_ENABLED ? is_enabled(moment, node) : is_firing(moment, node);
}

static bool holds(const Moment *moment, const Formula *formula) {
    assert(formula->kind < FORMULA_EX);
    switch (formula->kind) {
    case FORMULA_NOT:
        return !holds(moment, formula->operands);
    case FORMULA_AND:
    case FORMULA_OR: {
        bool decisive = formula->kind == FORMULA_OR;
        for (uint32_t i = 0; i < formula->operand_count; i++)
            if (holds(moment, &formula->operands[i]) == decisive)
                return decisive;
        return !decisive;
    }
    case FORMULA_DEAD:
        return is_dead(moment);
    case FORMULA_HAS:
    case FORMULA_ENABLED:
    case FORMULA_FIRING:
        for (uint32_t i = 0; i < formula->term_count; i++)
            if (holds_of(moment, formula, formula->terms[i].index))
                return true;
        return false;
    case FORMULA_FINAL:
        return marking_is_final(&moment->state->present);
    case FORMULA_AT_MOST:
        return is_at_most(&moment->state->present, formula);
    default:
        return formula->kind == FORMULA_TRUE;
    }
}

bool state_satisfies(const State *state, Binder *binder, const Formula *formula,
                     const Firing *fired, size_t fired_count) {
    return holds(&(Moment){state, binder, fired, fired_count}, formula);
}

// Returns whether the rule is broken. A deadline that has been missed is set afresh, so that a net
// which a poke has thrown off comes back to its rules.
static bool observe_deadline(const Moment *moment, const KeptRule *rule, Rat *timer) {
    bool missed = rat_less(*timer, RAT_ZERO);
    bool starts = missed || (!rat_valid(*timer) && rule->kind == KEEP_RESPONSE &&
                             !holds(moment, &rule->unless));
    if (starts)
        *timer = rule->bound;
    if (rat_valid(*timer) && holds(moment, &rule->wanted))
        *timer = RAT_INVALID;
    return missed;
}

Observation monitor_observe(State *state, Binder *binder, const Firing *fired, size_t fired_count) {
    const Controller *controller = state->net->controller;
    Moment moment = {state, binder, fired, fired_count};
    Observation seen = {0};
    for (uint32_t i = 0; i < controller->rule_count; i++) {
        const KeptRule *rule = &controller->rules[i];
        Rat *timer = &state->timers[i];
        bool broken = false;
        switch (rule->kind) {
        case KEEP_ALWAYS:
            broken = !holds(&moment, &rule->wanted);
            break;
        case KEEP_AT_FIRST:
            if (rat_less(*timer, RAT_ZERO))
                *timer = RAT_INVALID;
            broken = rat_valid(*timer) && !holds(&moment, &rule->wanted);
            break;
        case KEEP_REACHABLE:
            seen.met |= (uint32_t)holds(&moment, &rule->wanted) << i;
            break;
        case KEEP_DEADLINE:
        case KEEP_RESPONSE:
            broken = observe_deadline(&moment, rule, timer);
            break;
        }
        seen.broken |= (uint32_t)broken << i;
    }
    return seen;
}

Observation monitor_observe_end(State *state, Binder *binder) {
    const Controller *controller = state->net->controller;
    Observation seen = monitor_observe(state, binder, NULL, 0);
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
