#include "engine/net/regions.h"

Rat region_unit(const Net *net) {
    Rat unit = net->rules.grid;
    for (uint32_t t = 0; t < net->transition_count && rat_valid(unit); t++) {
        const Expr *duration = net->transitions[t].settings.duration;
        if (!duration || duration->kind != EXPR_CONSTANT ||
            !value_is(duration->constant, VALUE_NUMBER))
            continue;
        unit = rat_common_unit(unit, value_rat(duration->constant));
    }
    return unit;
}

static Rat left_over(const State *state, const Due *due, Rat unit) {
    return rat_mod(rat_sub(due->at, state->now), unit);
}

Rat region_next_instant(const State *state, Rat unit) {
    Rat least = unit;
    bool on_edge = false;
    VEC_EACH (due, state->dues) {
        Rat rest = left_over(state, due, unit);
        if (!rat_valid(rest))
            return rest;
        on_edge |= rest.num == 0;
        least = rest.num == 0 ? least : rat_min(least, rest);
    }
    return rat_add(state->now, on_edge ? rat_div(least, rat_int(2)) : least);
}

static int in_order(const void *a, const void *b) {
    return rat_compare(*(const Rat *)a, *(const Rat *)b);
}

// The rests are spread evenly over the unit.
bool region_centre(State *state, Rat unit) {
    VEC(Rat) rests = {0};
    bool exact = true;
    VEC_PUSH(rests, RAT_ZERO);
    VEC_EACH (due, state->dues) {
        VEC_PUSH(rests, left_over(state, due, unit));
        exact &= rat_valid(VEC_LAST(rests));
    }
    if (exact)
        VEC_SORT(rests, in_order);
    size_t distinct = 1;
    VEC_EACH (rest, rests)
        if (!rat_equal(*rest, rests.items[distinct - 1]))
            rests.items[distinct++] = *rest;
    for (size_t i = 0; exact && i < state->dues.count; i++) {
        Due *due = &state->dues.items[i];
        Rat rest = left_over(state, due, unit);
        const Rat *found = bsearch(&rest, rests.items, distinct, sizeof rest, in_order);
        Rat share = rat_make(found - rests.items, (int64_t)distinct);
        due->at = rat_add(rat_sub(due->at, rest), rat_mul(unit, share));
        exact = rat_valid(due->at);
    }
    VEC_FREE(rests);
    return exact;
}
