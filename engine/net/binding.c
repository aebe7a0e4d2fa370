// What is done with bindings and lists of tokens; binding_search.c finds them.
#include "engine/net/binding.h"

#include "engine/value/shapes.h"

int tokens_in_order(const void *left, const void *right) {
    const Tokens *a = left, *b = right;
    return a->place != b->place ? COMPARE(a->place, b->place) : value_compare(a->colour, b->colour);
}

static int64_t taken_from(const TokenList *taken, size_t first, uint32_t place, Value colour) {
    int64_t count = 0;
    for (size_t i = first; i < taken->count; i++)
        if (taken->items[i].place == place && value_equal(taken->items[i].colour, colour))
            count += taken->items[i].count;
    return count;
}

int64_t tokens_take_oldest(const Marking *marking, uint32_t place, int64_t wanted,
                           const TokenList *spoken_for, TokenList *out) {
    TokenList passed = {0};
    for (uint32_t i = 0; wanted > 0 && i < marking_run_count(marking, place); i++) {
        TokenRun run = marking_run(marking, place, i);
        int64_t owed = taken_from(spoken_for, 0, place, run.colour) -
                       taken_from(&passed, 0, place, run.colour);
        if (owed > 0)
            VEC_PUSH(passed, (Tokens){place, run.colour, MIN_OF(owed, run.count)});
        int64_t count = MIN_OF(wanted, run.count - owed);
        if (count > 0) {
            VEC_PUSH(*out, (Tokens){place, run.colour, count});
            wanted -= count;
        }
    }
    VEC_FREE(passed);
    return wanted;
}

void binding_apply(const Binding *binding, Marking *marking) {
    if (binding->aged)
        marking_assign(marking, binding->aged);
    VEC_EACH (run, binding->taken)
        marking_remove(marking, run->place, run->colour, run->count);
    VEC_EACH (run, binding->discarded)
        marking_clear(marking, run->place);
    VEC_EACH (run, binding->given)
        marking_add(marking, run->place, run->colour, run->count);
    VEC_EACH (run, binding->given)
        if (run == &VEC_LAST(binding->given) || run[1].place != run->place)
            marking_sort(marking, run->place);
}

int64_t tokens_of_colour(const Marking *marking, uint32_t place, Value colour) {
    int64_t count = 0;
    for (uint32_t i = 0; i < marking_run_count(marking, place); i++) {
        TokenRun run = marking_run(marking, place, i);
        count += value_equal(colour_unstamped(run.colour), colour) ? run.count : 0;
    }
    return count;
}

void binding_write(Text *out, const Transition *transition, const Value *slots) {
    const char *separator = "";
    for (uint32_t i = 0; i < transition->settings.slot_count; i++) {
        const char *name = transition->settings.slot_names[i];
        if (!name || value_is(slots[i], VALUE_UNBOUND))
            continue;
        text_format(out, "%s%s = ", separator, name);
        value_write(out, slots[i]);
        separator = ", ";
    }
}

void binder_free(Binder *binder) {
    VEC_FREE(binder->binding.taken);
    VEC_FREE(binder->binding.discarded);
    VEC_FREE(binder->binding.given);
    VEC_FREE(binder->slot_stack);
    VEC_FREE(binder->picks);
    if (binder->model_scratch)
        binder->net->rules.model->free_scratch(binder->model_scratch);
    binder->model_scratch = NULL;
}
