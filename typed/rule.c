// Adds precedence to the search for bindings: time passes only until something can fire, and of
// what can fire then, only the highest priority does.
#include "typed/rule.h"

#include "engine/net/colouring.h"
#include "engine/value/shapes.h"
#include "typed/plan.h"
#include "typed/search.h"

#include <assert.h>

// Kept for the latest marking, so that asking about each transition in turn works it out once.
typedef struct {
    Marking asked; // which the rest is about
    Marking aged;  // the same, at the time when something can first fire
    bool waited;
    bool *may_fire; // for each transition
} Precedence;

static void precedence_free(void *scratch) {
    Precedence *precedence = scratch;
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
    if (net->rules.model->clock != NO_INDEX)
        marking_add(marking, net->rules.model->clock, BLACK, time);
}

static void work_out(Binder *binder, Precedence *precedence, const Marking *marking) {
    marking_assign(&precedence->asked, marking);
    marking_assign(&precedence->aged, marking);
    precedence->waited = false;
    for (int64_t wait; !find_foremost(binder, precedence) && !binder->budget.failure.failed &&
                       (wait = shortest_wait(&precedence->aged)) > 0;
         precedence->waited = true)
        let_time_pass(binder->store, &precedence->aged, wait);
}

static bool precedence_bindings_each(Binder *binder, uint32_t transition, const Marking *marking,
                                     BindingVisitor visit, void *context) {
    const Net *net = binder->net;
    Precedence *precedence = binder->model_scratch;
    bool is_first = !precedence;
    if (is_first) {
        binder->model_scratch = precedence = NEW(Precedence, 1);
        *precedence = (Precedence){marking_empty(net), marking_empty(net), false,
                                   NEW(bool, net->transition_count)};
    }
    if (is_first || !marking_equal(&precedence->asked, marking))
        work_out(binder, precedence, marking);
    if (binder->budget.failure.failed)
        return false;
    binder->binding.aged = precedence->waited ? &precedence->aged : NULL;
    return !precedence->may_fire[transition] ||
           typed_bindings_each(binder, transition, &precedence->aged, visit, context);
}

bool typed_rule_install(Net *net, TypedFeatures features, Store *store, Failure *failure) {
    assert(!features.clock || features.has_stamps);
    bool has_precedence = features.has_priorities || features.has_stamps;
    ModelRule rule = {has_precedence ? precedence_bindings_each : typed_bindings_each,
                      precedence_free, has_precedence, features.counts_by_colour,
                      features.clock ? net_find_place(net, features.clock) : NO_INDEX};
    net->rules.model = arena_copy(&net->arena, &rule, 1, sizeof rule);
    net_find_colours(net, false);
    // Under precedence, counts alone decide nothing.
    net->coloured |= has_precedence;
    for (uint32_t t = 0; has_precedence && t < net->transition_count; t++)
        ((Transition *)net->transitions)[t].plain = false;
    return net_plan_bindings(net, store, failure);
}
