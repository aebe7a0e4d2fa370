#include "engine/net/precedence.h"

#include "engine/net/typed_binding.h"
#include "engine/value/shapes.h"

struct Precedence {
    Marking asked; // which the rest is about
    Marking aged;  // the same, at the time when something can first fire
    int64_t waited;
    bool *may_fire; // for each transition
};

void precedence_free(Precedence *precedence) {
    if (!precedence)
        return;
    marking_free(&precedence->asked);
    marking_free(&precedence->aged);
    free(precedence->may_fire);
    free(precedence);
}

static bool note_enabled(void *context, const Binding *binding) {
    ((Precedence *)context)->may_fire[binding->transition] = true;
    return false;
}

// Returns whether any transition can fire.
static bool find_foremost(Binder *binder, Precedence *precedence) {
    const Net *net = binder->net;
    int64_t highest = INT64_MIN;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        int64_t priority = net->transitions[t].settings.priority;
        precedence->may_fire[t] = false;
        if (priority >= highest && !binder->budget.failure.failed)
            typed_bindings_each(binder, t, &precedence->aged, note_enabled, precedence);
        if (precedence->may_fire[t])
            highest = priority;
    }
    for (uint32_t t = 0; t < net->transition_count; t++)
        precedence->may_fire[t] &= net->transitions[t].settings.priority == highest;
    return highest > INT64_MIN;
}

// Zero if every token is ready.
static int64_t shortest_wait(const Marking *marking) {
    int64_t shortest = 0;
    for (uint32_t p = 0; p < marking->net->place_count; p++) {
        VEC_EACH (run, marking->queues[p]) {
            int64_t wait = colour_wait(run->colour);
            if (wait > 0 && (shortest == 0 || wait < shortest))
                shortest = wait;
        }
    }
    return shortest;
}

static void let_time_pass(Store *store, Marking *marking, int64_t time) {
    const Net *net = marking->net;
    for (uint32_t p = 0; p < net->place_count; p++) {
        VEC_EACH (run, marking->queues[p])
            run->colour = colour_stamped(store, run->colour, colour_wait(run->colour) - time);
        marking_sort(marking, p);
    }
    if (net->rules.has_clock)
        marking_add(marking, net->place_count - 1, BLACK, time);
}

static void work_out(Binder *binder, Precedence *precedence, const Marking *marking) {
    marking_assign(&precedence->asked, marking);
    marking_assign(&precedence->aged, marking);
    precedence->waited = 0;
    for (int64_t wait; !find_foremost(binder, precedence) && !binder->budget.failure.failed &&
                       (wait = shortest_wait(&precedence->aged)) > 0;
         precedence->waited += wait)
        let_time_pass(binder->store, &precedence->aged, wait);
}

bool precedence_bindings_each(Binder *binder, uint32_t transition, const Marking *marking,
                              BindingVisitor visit, void *context) {
    const Net *net = binder->net;
    bool is_first = !binder->precedence;
    if (is_first) {
        binder->precedence = NEW(Precedence, 1);
        *binder->precedence = (Precedence){marking_empty(net), marking_empty(net), 0,
                                           NEW(bool, net->transition_count)};
    }
    Precedence *precedence = binder->precedence;
    if (is_first || !marking_equal(&precedence->asked, marking))
        work_out(binder, precedence, marking);
    if (binder->budget.failure.failed)
        return false;
    binder->binding.waited = precedence->waited;
    binder->binding.aged = precedence->waited > 0 ? &precedence->aged : NULL;
    return !precedence->may_fire[transition] ||
           typed_bindings_each(binder, transition, &precedence->aged, visit, context);
}
