// Bindings are found by backtracking: first over the arcs that match a colour, then, once the guard
// holds, over the arcs that take any token from a coloured place.
#include "engine/base/encoding.h"
#include "engine/net/binding.h"
#include "engine/net/enabling.h"
#include "engine/net/knobs.h"
#include "engine/net/outputs.h"

#include <assert.h>

// Each choice is a stack frame, and no net of a sane size makes this many for one firing.
enum { CHOICES_MAX = 1000 };

typedef struct Pick {
    const Arc *arc;
    Value colour;
    int64_t count;
} Pick;

typedef struct {
    Binder *binder;
    const Transition *transition;
    Supply supply;
    Evaluator evaluator;
    BindingVisitor visit; // NULL to stop at the binding with the oldest tokens
    void *context;
    bool needs_outside, found;
    bool order_matters; // which of an arc's tokens comes first can change the outputs
    KeySet seen;
} BindingSearch;

// Every function of the search returns whether it should go on.

static bool affordable(BindingSearch *search) {
    Binder *binder = search->binder;
    if (budget_spend(&binder->budget, 1) && binder->picks.count < CHOICES_MAX)
        return true;
    if (binder->picks.count >= CHOICES_MAX)
        return failure_set(&binder->budget.failure, search->transition->at,
                           "`%s` chooses tokens for %d arcs or colours at once, which is the limit",
                           search->transition->name, CHOICES_MAX);
    return failure_set(&binder->budget.failure, search->transition->at,
                       "`%s` has too many ways to choose its tokens (the limit is %d steps)",
                       search->transition->name, EVAL_STEPS_MAX);
}

static int64_t picked(const Binder *binder, uint32_t place, Value colour) {
    int64_t count = 0;
    VEC_EACH (pick, binder->picks)
        if (pick->arc->kind == ARC_INPUT && pick->arc->place == place &&
            value_equal(pick->colour, colour))
            count += pick->count;
    return count;
}

static bool take_unpicked(const BindingSearch *search, const Arc *arc, TokenList *taken) {
    TokenList spoken_for = {0};
    VEC_EACH (pick, search->binder->picks)
        if (pick->arc->kind == ARC_INPUT && pick->arc->place == arc->place)
            VEC_PUSH(spoken_for, (Tokens){arc->place, pick->colour, pick->count});
    bool enough =
        tokens_take_oldest(search->supply.free, arc->place, arc->weight, &spoken_for, taken) == 0;
    VEC_FREE(spoken_for);
    return enough;
}

// Lists what the input and reset arcs take. False if arcs on one place ask too much between them.
static bool list_taken(const BindingSearch *search, Binding *binding) {
    const Binder *binder = search->binder;
    binding->taken.count = binding->discarded.count = 0;
    ARCS_EACH (arc, search->transition, ARC_INPUT) {
        if (arc_is_outside(binder, arc)) {
            VEC_PUSH(binding->taken, (Tokens){arc->place, UNBOUND, arc->weight});
        } else if (!binder->net->places[arc->place].coloured) {
            VEC_PUSH(binding->taken, (Tokens){arc->place, BLACK, arc->weight});
        } else if (arc->colour || search->visit) {
            VEC_EACH (pick, binder->picks)
                if (pick->arc == arc)
                    VEC_PUSH(binding->taken, (Tokens){arc->place, pick->colour, pick->count});
        } else if (!take_unpicked(search, arc, &binding->taken)) {
            return false;
        }
    }
    ARCS_EACH (arc, search->transition, ARC_RESET)
        if (!arc_is_outside(binder, arc))
            tokens_take_oldest(search->supply.free, arc->place, INT64_MAX, &binding->taken,
                               &binding->discarded);
    return true;
}

static void drop_outside_tokens(const Binder *binder, TokenList *taken) {
    size_t kept = 0;
    VEC_EACH (run, *taken)
        if (!place_is_open(&binder->net->places[run->place]))
            taken->items[kept++] = *run;
    taken->count = kept;
}

static void encode_multiset(const TokenList *tokens, Bytes *key) {
    TokenList sorted = {0};
    VEC_ASSIGN(sorted, *tokens);
    VEC_SORT(sorted, tokens_in_order);
    VEC_EACH (run, sorted) {
        if (run < &VEC_LAST(sorted) && tokens_in_order(run, run + 1) == 0) {
            run[1].count += run->count;
            continue;
        }
        encode_unsigned(key, run->place + 1);
        colour_encode(run->colour, key);
        encode_unsigned(key, (uint64_t)run->count);
    }
    encode_unsigned(key, 0);
    VEC_FREE(sorted);
}

// Orders of the same tokens that come to the same thing are one binding.
static bool is_repeat(BindingSearch *search, const Binding *binding) {
    Bytes key = {0};
    for (uint32_t i = 0; i < search->transition->settings.slot_count; i++)
        colour_encode(binding->slots[i], &key);
    encode_multiset(&binding->taken, &key);
    encode_multiset(&binding->given, &key);
    VEC_EACH (run, binding->given)
        if (search->binder->net->places[run->place].fifo) {
            colour_encode(run->colour, &key);
            encode_unsigned(&key, (uint64_t)run->count);
        }
    size_t known = search->seen.keys.count;
    bool repeat = key_set_add(&search->seen, key.items, key.count) < known;
    VEC_FREE(key);
    return repeat;
}

static bool complete(BindingSearch *search) {
    Binder *binder = search->binder;
    Binding *binding = &binder->binding;
    if (!list_taken(search, binding))
        return true;
    if (!outputs_compute(binder, &search->evaluator, binding))
        return false;
    if (binder->exploring && binding->needs_outside)
        drop_outside_tokens(binder, &binding->taken);
    search->found = true;
    if (!search->visit)
        return false;
    return (search->order_matters && is_repeat(search, binding)) ||
           search->visit(search->context, binding);
}

static bool choose_any(BindingSearch *search, const Arc *arc);

// Picks `left` more tokens for an arc that takes any; `previous` is the run last picked from.
static bool choose_runs(BindingSearch *search, const Arc *arc, int64_t left, uint32_t previous) {
    if (left == 0)
        return choose_any(search, arc + 1);
    Binder *binder = search->binder;
    const TokenQueue *queue = &search->supply.free->queues[arc->place];
    for (uint32_t i = search->order_matters ? 0 : previous + 1; i < queue->count; i++) {
        Value colour = queue->items[i].colour;
        int64_t most = MIN_OF(left, queue->items[i].count - picked(binder, arc->place, colour));
        int64_t others = search->supply.free->counts[arc->place] - queue->items[i].count;
        int64_t least = others == 0 ? left : search->order_matters ? 1 : MAX_OF(1, left - others);
        for (int64_t count = most; i != previous && count >= least; count--) {
            VEC_PUSH(binder->picks, (Pick){arc, colour, count});
            bool more = affordable(search) && choose_runs(search, arc, left - count, i);
            binder->picks.count--;
            if (!more)
                return false;
        }
    }
    return true;
}

static bool takes_any_colour(const Binder *binder, const Arc *arc) {
    return !arc->colour && binder->net->places[arc->place].coloured && !arc_is_outside(binder, arc);
}

static bool choose_any(BindingSearch *search, const Arc *arc) {
    const Arc *end = search->transition->arcs + search->transition->first_arc[ARC_READ];
    for (; search->visit && arc < end; arc++)
        if (takes_any_colour(search->binder, arc))
            return choose_runs(search, arc, arc->weight, NO_INDEX);
    return complete(search);
}

// Whether the arc only names its colour, and nothing that decides the firing looks at that name.
static bool colour_is_idle(const BindingSearch *search, const Arc *arc) {
    const Transition *transition = search->transition;
    if (arc->colour->kind != EXPR_SLOT)
        return false;
    for (const Arc *other = transition->arcs;
         other < transition->arcs + transition->first_arc[ARC_RESET]; other++)
        if (other != arc && other->colour && !arc_is_outside(search->binder, other) &&
            expr_mentions_slot(other->colour, arc->colour->slot))
            return false;
    return !transition->settings.guard ||
           !expr_mentions_slot(transition->settings.guard, arc->colour->slot);
}

static Match match_colour(BindingSearch *search, const Arc *arc, Value colour, Value *slots) {
    if (!value_is(colour, VALUE_UNBOUND))
        return expr_match(&search->evaluator, arc->colour, colour, slots);
    if (colour_is_idle(search, arc))
        return MATCH_YES;
    failure_undecidable(
        &search->binder->budget.failure, arc->at,
        "this arc needs to know the colour of a token that came from outside the net");
    return MATCH_FAILED;
}

// The next level of the slot stack, as a copy of this one.
static Value *copy_slots(const BindingSearch *search, Value *slots) {
    size_t count = search->transition->settings.slot_count;
    return memcpy(slots + count, slots, count * sizeof *slots);
}

static Match inhibitors_allow(BindingSearch *search, Value *slots) {
    ARCS_EACH (arc, search->transition, ARC_INHIBITOR) {
        if (!arc->colour || arc_is_outside(search->binder, arc))
            continue;
        int64_t count = 0;
        VEC_EACH (run, search->supply.present->queues[arc->place]) {
            Match match = match_colour(search, arc, run->colour, copy_slots(search, slots));
            if (match == MATCH_FAILED)
                return match;
            if (match != MATCH_NO && (count += run->count) >= arc->weight)
                return MATCH_NO;
        }
    }
    return MATCH_YES;
}

static bool has_unbound(const BindingSearch *search, const Value *slots) {
    for (uint32_t i = 0; i < search->transition->settings.slot_count; i++)
        if (value_is(slots[i], VALUE_UNBOUND))
            return true;
    return false;
}

// A condition on what an open place holds is one more thing that the transition may find there.
static Match guard_allows(BindingSearch *search, const Expr *guard, Value *slots) {
    Binding *binding = &search->binder->binding;
    if (search->binder->exploring && has_unbound(search, slots) &&
        expr_needs_unbound(guard, slots)) {
        Match match;
        if (knob_guard_allows(search->binder, guard, slots, !search->visit, &match))
            return match;
        if (guard->kind == EXPR_AND) {
            Match first = guard_allows(search, &guard->operands[0], slots);
            return first == MATCH_YES ? guard_allows(search, &guard->operands[1], slots) : first;
        }
        bool counts_outside = false;
        ARCS_EACH (arc, search->transition, ARC_COUNT)
            counts_outside |= arc_is_outside(search->binder, arc);
        binding->knob = counts_outside ? 0 : binding->knob;
        if ((binding->needs_outside |= counts_outside))
            return MATCH_YES;
    }
    bool holds;
    return !expr_test(&search->evaluator, guard, slots, &holds) ? MATCH_FAILED
           : holds                                              ? MATCH_YES
                                                                : MATCH_NO;
}

static bool judge(BindingSearch *search, Value *slots, bool match_again) {
    Binder *binder = search->binder;
    Match verdict = MATCH_YES;
    binder->binding.slots = slots;
    binder->binding.needs_outside = search->needs_outside;
    binder->binding.knob = 0;
    for (size_t i = 0;
         match_again && i < binder->picks.count && verdict != MATCH_NO && verdict != MATCH_FAILED;
         i++)
        verdict =
            match_colour(search, binder->picks.items[i].arc, binder->picks.items[i].colour, slots);
    if (verdict == MATCH_LATER)
        verdict = MATCH_YES; // it awaits a colour from outside, which may be whatever suits
    if (verdict == MATCH_YES && search->transition->settings.guard)
        verdict = guard_allows(search, search->transition->settings.guard, slots);
    if (verdict == MATCH_YES)
        verdict = inhibitors_allow(search, slots);
    return verdict == MATCH_YES ? choose_any(search, search->transition->arcs)
                                : verdict != MATCH_FAILED;
}

static bool has_enough(const BindingSearch *search, const Marking *marking, const Arc *arc,
                       TokenRun run) {
    int64_t needed =
        arc->weight + (arc->kind == ARC_INPUT ? picked(search->binder, arc->place, run.colour) : 0);
    bool sorted = search->visit && !marking->net->places[arc->place].fifo;
    return arc->front || run.count >= needed ||
           (!sorted && marking_count_colour(marking, arc->place, run.colour) >= needed);
}

// The runs that an arc with a colour may choose from.
static TokenQueue runs_on_offer(const Binder *binder, const Marking *marking, const Arc *arc) {
    TokenQueue queue = marking->queues[arc->place];
    if (!arc->front)
        return queue;
    int64_t ahead = 0;
    VEC_EACH (pick, binder->picks)
        ahead += pick->arc->front && pick->arc->kind == arc->kind && pick->arc->place == arc->place;
    VEC_EACH (run, queue)
        if ((ahead -= run->count) < 0)
            return (TokenQueue){.items = run, .count = 1};
    return (TokenQueue){0};
}

static bool choose_matches(BindingSearch *search, const Arc *arc, Value *slots, bool match_again) {
    Binder *binder = search->binder;
    const Arc *end = search->transition->arcs + search->transition->first_arc[ARC_INHIBITOR];
    while (arc < end && (!arc->colour || arc_is_outside(binder, arc)))
        arc++;
    if (arc == end)
        return judge(search, slots, match_again);
    const Marking *marking = arc->kind == ARC_INPUT ? search->supply.free : search->supply.present;
    TokenQueue offered = runs_on_offer(binder, marking, arc);
    VEC_EACH (run, offered) {
        Value *bound = copy_slots(search, slots);
        Match match =
            affordable(search) ? match_colour(search, arc, run->colour, bound) : MATCH_FAILED;
        if (match == MATCH_FAILED)
            return false;
        if (match == MATCH_NO || !has_enough(search, marking, arc, *run))
            continue;
        VEC_PUSH(binder->picks, (Pick){arc, run->colour, arc->weight});
        bool more = choose_matches(search, arc + 1, bound, match_again || match == MATCH_LATER);
        binder->picks.count--;
        if (!more)
            return false;
    }
    return true;
}

static bool order_can_matter(const Binder *binder, const Transition *transition) {
    Combinator combinator = transition->settings.combinator;
    bool takes_several = false, carries = false;
    ARCS_EACH (arc, transition, ARC_READ) // it may meet one colour at several points of the queue
        if (arc->colour && !arc->front && binder->net->places[arc->place].fifo)
            return true;
    ARCS_EACH (arc, transition, ARC_INPUT)
        takes_several |= arc->weight > 1 && takes_any_colour(binder, arc);
    ARCS_EACH (arc, transition, ARC_OUTPUT)
        carries |= takes_any_colour(binder, arc);
    return takes_several && carries && combinator != COMBINE_SUM && combinator != COMBINE_COUNT;
}

static bool search_bindings(BindingSearch *search, uint32_t index) {
    Binder *binder = search->binder;
    const Transition *transition = search->transition = &binder->net->transitions[index];
    if (!counts_allow(binder, transition, search->supply, &search->needs_outside))
        return true;
    binder->budget.steps_left = EVAL_STEPS_MAX;
    binder->binding.transition = index;
    search->evaluator = (Evaluator){.store = binder->store, .budget = &binder->budget};
    search->order_matters = search->visit && order_can_matter(binder, transition);
    size_t slot_count = transition->settings.slot_count;
    VEC_RESERVE(binder->slot_stack,
                1 + slot_count *
                        (2 + MIN_OF(transition->first_arc[ARC_INHIBITOR], CHOICES_MAX + 1)));
    Value *slots = binder->slot_stack.items;
    for (size_t i = 0; i < slot_count; i++)
        slots[i] = UNBOUND;
    ARCS_EACH (arc, transition, ARC_COUNT)
        if (!arc_is_outside(binder, arc))
            slots[arc->weight] = value_int(search->supply.present->counts[arc->place]);
    bool finished = choose_matches(search, transition->arcs, slots, false);
    binder->work += EVAL_STEPS_MAX - binder->budget.steps_left;
    if (search->order_matters)
        key_set_free(&search->seen);
    Failure *failure = &binder->budget.failure;
    if (failure->failed && failure->at.length == 0)
        failure->at = transition->at;
    return finished;
}

const Binding *binding_oldest(Binder *binder, uint32_t transition, Supply supply) {
    assert(!binder->net->rules.model);
    BindingSearch search = {.binder = binder, .supply = supply};
    search_bindings(&search, transition);
    return search.found ? &binder->binding : NULL;
}

bool binding_each(Binder *binder, uint32_t transition, const Marking *marking, BindingVisitor visit,
                  void *context) {
    if (binder->net->rules.model)
        return binder->net->rules.model->bindings_each(binder, transition, marking, visit, context);
    BindingSearch search = {
        .binder = binder, .supply = {marking, marking, NULL}, .visit = visit, .context = context};
    return search_bindings(&search, transition);
}

static bool note_found(void *context, const Binding *binding) {
    *(bool *)context = binding != NULL;
    return false;
}

bool binding_exists(Binder *binder, uint32_t transition, Supply supply) {
    if (!binder->net->rules.model)
        return binding_oldest(binder, transition, supply) != NULL;
    bool found = false;
    binding_each(binder, transition, supply.free, note_found, &found);
    return found;
}
