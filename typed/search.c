#include "typed/search.h"

#include "engine/net/enabling.h"
#include "engine/value/colour_set.h"
#include "typed/plan.h"

enum { SHORT_LIST_MAX = 32 };

typedef struct {
    Binder *binder;
    const Transition *transition;
    const Marking *marking;
    Evaluator evaluator;
    Value *slots;
    BindingVisitor visit;
    void *context;
} TypedSearch;

static bool has_failed(const TypedSearch *search) {
    return search->binder->budget.failure.failed;
}

static void add_tokens(TokenList *list, Tokens tokens) {
    if (list->count > 0 && VEC_LAST(*list).place == tokens.place &&
        value_equal(VEC_LAST(*list).colour, tokens.colour))
        VEC_LAST(*list).count += tokens.count;
    else
        VEC_PUSH(*list, tokens);
}

static bool evaluate_arc(TypedSearch *search, const Arc *arc, TokenList *list) {
    Value value = BLACK;
    if (arc->colour && !expr_eval(&search->evaluator, arc->colour, search->slots, &value))
        return false;
    if (!arc_is_multiset(arc))
        add_tokens(list, (Tokens){arc->place, value, arc->weight});
    else
        VEC_EACH (colour, *value.object)
            add_tokens(list, (Tokens){arc->place, *colour, 1});
    return true;
}

// Places are sorted, but comparing for order is slower than for equality until they are large.
static int64_t count_ready(const Marking *marking, uint32_t place, Value colour) {
    if (marking_run_count(marking, place) <= SHORT_LIST_MAX)
        return marking_count_colour(marking, place, colour);
    const TokenQueue *queue = &marking->queues[place];
    assert(token_run_in_order(queue->items, &VEC_LAST(*queue)) < 0);
    const TokenRun *run = bsearch(&(TokenRun){colour, 0}, queue->items, queue->count, sizeof *run,
                                  token_run_in_order);
    return run ? run->count : 0;
}

// Arcs on one place may ask for the same colour, so their demands add up. A long list is sorted,
// which brings those together.
static bool is_supplied(const TypedSearch *search, TokenList *wanted) {
    bool sorted = wanted->count > SHORT_LIST_MAX;
    if (sorted)
        VEC_SORT(*wanted, tokens_in_order);
    for (size_t i = 0; i < wanted->count; i++) {
        const Tokens *tokens = &wanted->items[i];
        int64_t left = count_ready(search->marking, tokens->place, tokens->colour);
        for (size_t j = i; j < wanted->count; j++) {
            if (wanted->items[j].place == tokens->place &&
                value_equal(wanted->items[j].colour, tokens->colour))
                left -= wanted->items[j].count;
            else if (sorted)
                break;
        }
        if (left < 0)
            return false;
    }
    return true;
}

static bool arcs_are_supplied(TypedSearch *search, ArcKind kind, TokenList *wanted) {
    wanted->count = 0;
    ARCS_EACH (arc, search->transition, kind)
        if (!evaluate_arc(search, arc, wanted))
            return false;
    return is_supplied(search, wanted);
}

static bool check_colour(TypedSearch *search, const Arc *arc, Value colour) {
    const Place *place = &search->binder->net->places[arc->place];
    if (!place->colour_set->restricted ||
        colour_set_contains(&search->evaluator, place->colour_set, colour_unstamped(colour)))
        return true;
    Text text = {0};
    value_write(&text, colour);
    failure_set(&search->binder->budget.failure, arc->at,
                "`%s` would put %s on `%s`, outside its colour set `%s`", search->transition->name,
                text.items, place->name, place->colour_set->name);
    VEC_FREE(text);
    return false;
}

// Every function from here on returns whether the search should go on.

static bool complete(TypedSearch *search) {
    Binding *binding = &search->binder->binding;
    if (!arcs_are_supplied(search, ARC_READ, &binding->taken) ||
        !arcs_are_supplied(search, ARC_INPUT, &binding->taken))
        return !has_failed(search);
    binding->discarded.count = binding->given.count = 0;
    ARCS_EACH (arc, search->transition, ARC_RESET)
        tokens_take_oldest(search->marking, arc->place, INT64_MAX, &binding->taken,
                           &binding->discarded);
    ARCS_EACH (arc, search->transition, ARC_OUTPUT) {
        size_t first = binding->given.count;
        if (!evaluate_arc(search, arc, &binding->given))
            return false;
        for (size_t i = first; i < binding->given.count; i++)
            if (!check_colour(search, arc, binding->given.items[i].colour))
                return false;
    }
    if (binding->given.count > SHORT_LIST_MAX)
        VEC_SORT(binding->given, tokens_in_order);
    return search->visit(search->context, binding);
}

static bool follow(TypedSearch *search, const PlanStep *step);

static bool try_colour(TypedSearch *search, const PlanStep *step, Value colour) {
    if (!budget_spend(&search->binder->budget, 1))
        return failure_set(&search->binder->budget.failure, search->transition->at,
                           "`%s` has too many bindings to try (the limit is %d steps)",
                           search->transition->name, EVAL_STEPS_MAX);
    for (uint32_t i = 0; i < step->bind_count; i++)
        search->slots[step->binds[i]] = UNBOUND;
    Match match = expr_destructure(&search->evaluator, step->pattern, colour, search->slots);
    return match == MATCH_YES ? follow(search, step + 1) : match == MATCH_NO;
}

static bool try_each(TypedSearch *search, const PlanStep *step) {
    if (step->kind == STEP_EQUATE) {
        Value value;
        return expr_eval(&search->evaluator, step->expr, search->slots, &value) &&
               try_colour(search, step, value);
    }
    if (step->kind == STEP_RANGE) {
        VEC_EACH (colour, *step->colours.object)
            if (!try_colour(search, step, *colour))
                return false;
        return true;
    }
    const Arc *arc = &search->transition->arcs[step->index];
    VEC_EACH (run, search->marking->queues[arc->place])
        if (run->count >= arc->weight && colour_wait(run->colour) == 0 &&
            !try_colour(search, step, run->colour))
            return false;
    return true;
}

// For a step that binds nothing. False on a failure too.
static bool holds(TypedSearch *search, const PlanStep *step) {
    const Transition *transition = search->transition;
    if (step->kind == STEP_MEMBER)
        return colour_set_contains(&search->evaluator, transition->settings.slot_sets[step->index],
                                   search->slots[step->index]);
    Value value;
    if (step->kind == STEP_TEST)
        return expr_eval(&search->evaluator, step->expr, search->slots, &value) && value.num;
    const Arc *arc = &transition->arcs[step->index];
    return expr_eval(&search->evaluator, step->pattern, search->slots, &value) &&
           count_ready(search->marking, arc->place, value) >= arc->weight;
}

static bool follow(TypedSearch *search, const PlanStep *step) {
    const Plan *plan = search->transition->plan;
    for (; step < plan->items + plan->count; step++) {
        if (step->bind_count > 0)
            return try_each(search, step);
        if (!holds(search, step))
            return !has_failed(search);
    }
    return complete(search);
}

bool typed_bindings_each(Binder *binder, uint32_t index, const Marking *marking,
                         BindingVisitor visit, void *context) {
    const Net *net = binder->net;
    const Transition *transition = &net->transitions[index];
    if (!counts_allow(binder, transition, (Supply){marking, marking, NULL},
                      &binder->binding.needs_outside))
        return true;
    assert(transition->plan);
    VEC_RESERVE(binder->slot_stack, transition->settings.slot_count + 1);
    TypedSearch search = {binder,
                          transition,
                          marking,
                          {.store = binder->store, .budget = &binder->budget},
                          binder->slot_stack.items,
                          visit,
                          context};
    for (uint32_t i = 0; i < transition->settings.slot_count; i++)
        search.slots[i] = UNBOUND;
    if (net->rules.model->clock != NO_INDEX)
        search.evaluator.now = marking->counts[net->rules.model->clock];
    binder->budget.steps_left = EVAL_STEPS_MAX;
    binder->binding.transition = index;
    binder->binding.slots = search.slots;
    bool finished = follow(&search, transition->plan->items);
    if (has_failed(&search) && binder->budget.failure.at.length == 0)
        binder->budget.failure.at = transition->at;
    return finished;
}
