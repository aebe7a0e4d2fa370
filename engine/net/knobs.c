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

bool knob_guard_allows(Binder *binder, const Expr *guard, Value *slots, bool once, Match *match) {
    const Transition *transition = &binder->net->transitions[binder->binding.transition];
    const Arc *knob = NULL;
    uint32_t knobs = 0;
    bool reads_colour = false;
    ARCS_EACH (arc, transition, ARC_COUNT)
        if (binder->net->places[arc->place].knob &&
            expr_mentions_slot(guard, (uint32_t)arc->weight)) {
            knob = arc;
            knobs++;
        }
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
