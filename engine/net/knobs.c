#include "engine/net/knobs.h"

static Match try_values(Binder *binder, const Expr *guard, Value *slots, const Arc *knob) {
    Evaluator evaluator = {.store = binder->store, .budget = &binder->budget};
    KnobValues passing = 0;
    for (int value = 0; value <= KNOB_STEPS; value++) {
        bool holds;
        slots[knob->weight] = value_int(value);
        if (!expr_test(&evaluator, guard, slots, &holds))
            return MATCH_FAILED;
        passing |= (KnobValues)holds << value;
    }
    if (passing == 0 || passing == EVERY_KNOB_VALUE)
        return passing ? MATCH_YES : MATCH_NO;
    Binding *binding = &binder->binding;
    // If it also needs tokens from outside, its not firing says nothing about the knob.
    binding->knob = binding->needs_outside ? 0 : binder->net->places[knob->place].knob;
    binding->knob_values = passing;
    binding->needs_outside = true;
    return MATCH_YES;
}

// The last of the knobs that the expression reads, or NULL.
static const Arc *knob_in(const Binder *binder, const Expr *expr, uint32_t *count) {
    const Arc *knob = NULL;
    ARCS_EACH (arc, &binder->net->transitions[binder->binding.transition], ARC_COUNT)
        if (binder->net->places[arc->place].knob &&
            expr_mentions_slot(expr, (uint32_t)arc->weight)) {
            knob = arc;
            ++*count;
        }
    return knob;
}

bool knob_greatest_weight(Binder *binder, const Expr *weight, Value *greatest) {
    Evaluator evaluator = {.store = binder->store, .budget = &binder->budget};
    Value *slots = binder->binding.slots;
    const Arc *knob = knob_in(binder, weight, &(uint32_t){0});
    bool known = knob != NULL;
    for (int value = 0; known && value <= KNOB_STEPS; value++) {
        Value each;
        slots[knob->weight] = value_int(value);
        known = !expr_needs_unbound(weight, slots) && expr_eval(&evaluator, weight, slots, &each);
        slots[knob->weight] = UNBOUND;
        if (known &&
            (value == 0 || !value_is_numeric(each) ||
             (value_is_numeric(*greatest) && value_double(each) > value_double(*greatest))))
            *greatest = each;
    }
    return known;
}

bool knob_guard_allows(Binder *binder, const Expr *guard, Value *slots, bool once, Match *match) {
    const Transition *transition = &binder->net->transitions[binder->binding.transition];
    uint32_t knobs = 0;
    const Arc *knob = knob_in(binder, guard, &knobs);
    bool reads_colour = false;
    if (!knob)
        return false;
    for (uint32_t slot = 0; slot < transition->settings.slot_count; slot++)
        reads_colour |= transition->settings.slot_names[slot] && expr_mentions_slot(guard, slot);
    // Which tokens are the oldest that pass would then differ from value to value.
    if (knobs > 1 || (once && reads_colour)) {
        failure_undecidable(&binder->budget.failure, guard->at,
                            "this guard weighs a knob against %s",
                            knobs > 1 ? "another" : "a token's colour");
        *match = MATCH_FAILED;
        return true;
    }
    slots[knob->weight] = value_int(0);
    bool decided = !expr_needs_unbound(guard, slots);
    if (decided)
        *match = try_values(binder, guard, slots, knob);
    slots[knob->weight] = UNBOUND;
    return decided;
}
