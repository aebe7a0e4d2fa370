// Rounds and landings: the steps of a State.
#include "engine/net/agenda.h"
#include "engine/net/emit_cache.h"
#include "engine/net/outputs.h"

// A place that nothing takes colours from keeps this many runs of them for show. Later tokens are
// only counted, so a net that leaks coloured tokens still plays in constant memory.
enum { UNREAD_RUNS_KEPT = 64 };

static void give(State *state, uint32_t place, Value colour, int64_t count, bool keep_colour) {
    const Place *declared = &state->net->places[place];
    if (!keep_colour && !state->net->controller && declared->coloured && !declared->colours_read &&
        declared->capacity == NO_CAPACITY && state->present.queues[place].count >= UNREAD_RUNS_KEPT)
        colour = BLACK;
    marking_add(&state->present, place, colour, count);
    marking_add(&state->free, place, colour, count);
    agenda_wake(state->agenda, place);
}

int64_t state_add_tokens(State *state, uint32_t place, Value colour, int64_t count) {
    int64_t room = MIN_OF(state->net->places[place].capacity, TOKENS_MAX) -
                   state->free.counts[place] - state->claimed[place];
    count = marking_run_count(&state->present, place) < QUEUE_RUNS_MAX
                ? MAX_OF(MIN_OF(count, room), 0)
                : 0;
    give(state, place, colour, count, false);
    return count;
}

void state_add_more(State *state, uint32_t place, int64_t count) {
    uint32_t runs = marking_run_count(&state->present, place);
    state_add_tokens(state, place,
                     runs > 0 ? marking_run(&state->present, place, runs - 1).colour : BLACK,
                     count);
}

int64_t state_remove_tokens(State *state, uint32_t place, int64_t count) {
    int64_t removed = 0;
    while (removed < count && state->free.counts[place] > 0) {
        TokenRun oldest = marking_run(&state->free, place, 0);
        oldest.count = MIN_OF(oldest.count, count - removed);
        marking_remove(&state->free, place, oldest.colour, oldest.count);
        marking_remove(&state->present, place, oldest.colour, oldest.count);
        removed += oldest.count;
    }
    return removed;
}

static void land_tokens(State *state, Stepper *stepper, const Due *due) {
    const Place *place = &state->net->places[due->index];
    Failure *failure = &stepper->binder.budget.failure;
    if (state->present.counts[due->index] > TOKENS_MAX - due->count)
        failure_set(failure, place->at, "`%s` holds more than 2^60 tokens, which is the limit",
                    place->name);
    else if (marking_run_count(&state->present, due->index) >= QUEUE_RUNS_MAX)
        failure_set(failure, place->at,
                    "`%s` holds a queue of more than %d colours, which is the limit", place->name,
                    QUEUE_RUNS_MAX);
    else
        give(state, due->index, due->colour, due->count, stepper->binder.exploring);
}

static void land(State *state, Stepper *stepper, const Due *due) {
    switch (due->kind) {
    case DUE_RELEASE:
        marking_remove(&state->present, due->index, due->colour, due->count);
        VEC_PUSH(stepper->touched, due->index);
        break;
    case DUE_GIVE:
        land_tokens(state, stepper, due);
        VEC_PUSH(stepper->touched, due->index);
        break;
    case DUE_UNCLAIM:
        state->claimed[due->index] -= due->count;
        break;
    case DUE_READY:
        state->busy[due->index] = false;
        break;
    case DUE_FINISH:
        break;
    }
}

static int64_t count_in(const TokenList *tokens, uint32_t place) {
    int64_t count = 0;
    VEC_EACH (run, *tokens)
        count += run->place == place ? run->count : 0;
    return count;
}

static void claim(State *state, Dues *dues, Rat at, uint32_t place, int64_t count) {
    state->claimed[place] += count;
    VEC_PUSH(*dues, (Due){at, DUE_UNCLAIM, place, BLACK, count});
}

// A firing counts against a capacity for what it has promised there and, if it lasts, for whatever
// it holds there beyond that.
static void claim_capacities(State *state, const Binding *binding, Dues *dues, Rat at, bool lasts) {
    const Place *places = state->net->places;
    VEC_EACH (run, binding->given)
        if (places[run->place].capacity != NO_CAPACITY)
            claim(state, dues, at, run->place, run->count);
    const Transition *transition = &state->net->transitions[binding->transition];
    for (const Arc *arc = transition->arcs;
         lasts && arc < transition->arcs + transition->first_arc[ARC_COUNT]; arc++) {
        const Arc *first = transition->arcs;
        if (places[arc->place].capacity == NO_CAPACITY)
            continue;
        while (first->place != arc->place)
            first++;
        int64_t excess = count_in(&binding->taken, arc->place) +
                         count_in(&binding->discarded, arc->place) -
                         count_in(&binding->given, arc->place);
        if (first == arc && excess > 0)
            claim(state, dues, at, arc->place, excess);
    }
}

static void hold(State *state, const TokenList *tokens, Dues *dues, Rat at) {
    VEC_EACH (run, *tokens) {
        marking_remove(&state->free, run->place, run->colour, run->count);
        VEC_PUSH(*dues, (Due){at, DUE_RELEASE, run->place, run->colour, run->count});
    }
}

static bool eval_time(Binder *binder, const Expr *expr, const char *what, Rat *time) {
    Value value;
    if (!expr_eval(&(Evaluator){.store = binder->store, .budget = &binder->budget}, expr,
                   binder->binding.slots, &value))
        return false;
    *time = value_rat(value);
    return value_is(value, VALUE_NUMBER) ||
           failure_set(&binder->budget.failure, expr->at,
                       "a %s must be an exact number of cycles, not %s", what,
                       value_is(value, VALUE_REAL) ? "an inexact one" : value_kind_name(value));
}

static bool eval_delay(Binder *binder, const Expr *expr, Rat *delay) {
    int earliest = expr->kind == EXPR_CONSTANT ? DELAY_CYCLES_MAX : COMPUTED_ADVANCE_CYCLES_MAX;
    return eval_time(binder, expr, "delay", delay) &&
           ((!rat_less(*delay, rat_int(-earliest)) &&
             !rat_less(rat_int(DELAY_CYCLES_MAX), *delay)) ||
            failure_set(&binder->budget.failure, expr->at,
                        "this delay is %s, and the limits are -%d and %d cycles",
                        rat_text(*delay).text, earliest, DELAY_CYCLES_MAX));
}

// Exploring does not know the colours that come from outside, and only the sound depends on these.
static bool is_known(const Binder *binder, const Expr *expr) {
    return expr && !(binder->exploring && expr_needs_unbound(expr, binder->binding.slots));
}

// Works out the firing's event.
static bool describe(const State *state, Stepper *stepper, Firing *firing, Rat *duration) {
    Binder *binder = &stepper->binder;
    const Transition *transition = &state->net->transitions[firing->transition];
    const Settings *settings = &transition->settings;
    Failure *failure = &binder->budget.failure;
    Rat delay = RAT_ZERO;
    if (is_known(binder, settings->duration) ||
        (settings->duration && state->net->rules.timing == TIMING_TIMED)) {
        if (!eval_time(binder, settings->duration, "duration", duration))
            return false;
        if (duration->num <= 0)
            return failure_set(failure, settings->duration->at,
                               "a duration must be more than 0, and this one is %s",
                               rat_text(*duration).text);
    }
    if (is_known(binder, settings->delay) && !eval_delay(binder, settings->delay, &delay))
        return false;
    if (settings->emit)
        firing->emit = UNBOUND;
    if (is_known(binder, settings->emit) && !emit_evaluate(&stepper->emits, binder, &firing->emit))
        return false;
    firing->span.begin = settings->delay ? rat_add(state->now, delay) : state->now;
    firing->span.end = rat_add(firing->span.begin, *duration);
    VEC_EACH (run, binder->binding.given)
        if (value_is_object(run->colour) && (run->colour.object->size > COLOUR_SIZE_MAX ||
                                             run->colour.object->depth > VALUE_DEPTH_MAX))
            return failure_set(failure, transition->at,
                               "the colour that `%s` makes keeps growing, and has passed the limit "
                               "of %d parts or %d levels",
                               transition->name, COLOUR_SIZE_MAX, VALUE_DEPTH_MAX);
    return rat_valid(firing->span.end) ||
           failure_set(failure, transition->at,
                       "the time of `%s` is too large or too fine to keep exactly",
                       transition->name);
}

static void keep_busy(State *state, Stepper *stepper, uint32_t index, Rat duration) {
    const Settings *settings = &state->net->transitions[index].settings;
    Rat spell = settings->overlap ? rat_min(duration, state->net->rules.grid) : duration;
    state->busy[index] = true;
    VEC_PUSH(stepper->deferred, (Due){rat_add(state->now, spell), DUE_READY, index, BLACK, 1});
}

bool state_try(State *state, Stepper *stepper, uint32_t index) {
    Binder *binder = &stepper->binder;
    if (state->busy[index] || binder->budget.failure.failed)
        return false;
    const Binding *binding =
        binding_oldest(binder, index, (Supply){&state->free, &state->present, state->claimed});
    if (!binding)
        return false;
    Firing firing = {.at = state->now,
                     .transition = index,
                     .round = state->round,
                     .colour = tokens_colour(&binding->taken, 0),
                     .pattern = tokens_pattern(&binding->taken)};
    Rat duration = state->net->rules.grid;
    if (!describe(state, stepper, &firing, &duration))
        return false;
    bool timed = state->net->rules.timing == TIMING_TIMED,
         lasts = timed && state->net->transitions[index].settings.duration;
    Dues *dues = lasts ? &stepper->deferred : &stepper->landing;
    Rat at = lasts ? rat_add(state->now, duration) : state->now;
    hold(state, &binding->taken, dues, at);
    hold(state, &binding->discarded, dues, at);
    claim_capacities(state, binding, dues, at, lasts);
    VEC_EACH (run, binding->given)
        VEC_PUSH(*dues, (Due){at, DUE_GIVE, run->place, run->colour, run->count});
    if (lasts)
        VEC_PUSH(*dues, (Due){at, DUE_FINISH, index, BLACK, 1});
    if (timed)
        keep_busy(state, stepper, index, duration);
    state->last_fired[index] = ++state->stamps;
    VEC_PUSH(stepper->fired, firing);
    return true;
}

// Dues are kept in one order whatever order they were made in, except that tokens given to one
// place keep theirs, since it is a queue.
static int due_order(const Due *a, const Due *b) {
    int order = rat_compare(a->at, b->at);
    if (order == 0)
        order = a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->index, b->index);
    if (order != 0 || a->kind == DUE_GIVE)
        return order;
    return value_equal(a->colour, b->colour) ? 0 : value_compare(a->colour, b->colour);
}

// How many of the dues come no later than `due`. It looks from the end, in growing strides.
static size_t dues_up_to(const Due *dues, size_t count, const Due *due) {
    size_t low = 0, high = count;
    for (size_t stride = 1; low < high; stride *= 2) {
        size_t probe = low == 0 ? high - MIN_OF(stride, high) : low + (high - low) / 2;
        if (due_order(&dues[probe], due) > 0)
            high = probe;
        else
            low = probe + 1;
    }
    return low;
}

// Merges `added` into `dues`, which has room for it; of equals, the added go last.
static void merge_dues(Due *dues, size_t count, const Due *added, size_t added_count) {
    for (; added_count > 0; added_count--) {
        size_t staying = dues_up_to(dues, count, &added[added_count - 1]);
        if (staying < count)
            memmove(dues + staying + added_count, dues + staying, (count - staying) * sizeof *dues);
        count = staying;
        dues[count + added_count - 1] = added[added_count - 1];
    }
}

static void sort_dues(Due *dues, size_t count, Due *spare) {
    size_t half = count / 2;
    if (half == 0)
        return;
    sort_dues(dues, half, spare);
    sort_dues(dues + half, count - half, spare);
    merge_dues(dues, half, memcpy(spare, dues + half, (count - half) * sizeof *dues), count - half);
}

static void defer(State *state, Stepper *stepper) {
    Dues *dues = &state->dues, *added = &stepper->deferred;
    VEC_RESERVE(*dues, dues->count + added->count);
    sort_dues(added->items, added->count, dues->items + dues->count);
    merge_dues(dues->items, dues->count, added->items, added->count);
    dues->count += added->count;
    VEC_EACH (due, *added)
        if (!rat_valid(due->at))
            failure_set(&stepper->binder.budget.failure, state->net->at,
                        "a time in this net is too large or too fine to keep exactly");
    if (dues->count > DUES_MAX)
        failure_set(&stepper->binder.budget.failure, state->net->at,
                    "more than %d tokens and firings are under way at once, which is the limit",
                    DUES_MAX);
    added->count = 0;
}

void state_end_round(State *state, Stepper *stepper) {
    VEC_EACH (due, stepper->landing)
        if (due->kind != DUE_GIVE)
            land(state, stepper, due);
    VEC_EACH (due, stepper->landing)
        if (due->kind == DUE_GIVE)
            land(state, stepper, due);
    stepper->landing.count = 0;
    if (stepper->deferred.count > 0)
        defer(state, stepper);
    state->round++;
}

bool state_round(State *state, Stepper *stepper) {
    bool fired = false;
    agenda_list_turns(state, stepper);
    VEC_EACH (turn, stepper->turns) {
        fired |= state_try(state, stepper, turn->transition);
        if (fired && state->net->rules.timing == TIMING_EVENT)
            break;
    }
    state_end_round(state, stepper);
    return fired && !stepper_failure(stepper)->failed;
}

Rat state_next_instant(const State *state) {
    if (state->net->rules.timing != TIMING_TIMED)
        return rat_add(state->now, state->net->rules.grid);
    return state->dues.count > 0 ? state->dues.items[0].at : RAT_INVALID;
}

void state_advance(State *state, Stepper *stepper, Rat instant) {
    Dues *dues = &state->dues;
    size_t landed = 0;
    if (!rat_valid(instant))
        failure_set(&stepper->binder.budget.failure, state->net->at,
                    "the time in this net is too large to keep exactly");
    for (uint32_t i = 0; state->timers && i < state->net->controller->rule_count; i++)
        state->timers[i] = rat_sub(state->timers[i], rat_sub(instant, state->now));
    state->now = instant;
    state->round = 0;
    while (landed < dues->count && rat_equal(dues->items[landed].at, instant))
        land(state, stepper, &dues->items[landed++]);
    if (landed > 0)
        memmove(dues->items, dues->items + landed, (dues->count -= landed) * sizeof *dues->items);
}
