#include "engine/net/cursor.h"

#include "engine/net/chosen_round.h"
#include "engine/net/outcomes.h"

// In steps of a budget, each of which stands for some tens of nanoseconds or of bytes kept.
enum { INSTANT_COST = 2, FIRING_COST = 4 };

Cursor cursor_start(State state) {
    return (Cursor){.state = state, .next = state.now, .fed_from = state.now};
}

void cursor_assign(Cursor *cursor, const Cursor *source) {
    assert(cursor != source);
    State own = cursor->state;
    state_assign(&own, &source->state);
    *cursor = *source;
    cursor->state = own;
}

Cursor cursor_copy(const Cursor *source) {
    Cursor copy = {.state = state_initial(source->state.net)};
    cursor_assign(&copy, source);
    return copy;
}

void cursor_free(Cursor *cursor) {
    state_free(&cursor->state);
}

void opening_adopt_colours(Opening *opening, Store *store) {
    state_adopt_colours(&opening->cursor.state, store);
    VEC_EACH (firing, opening->sounding) {
        firing->emit = store_adopt(store, firing->emit);
        firing->colour = store_adopt(store, firing->colour);
        firing->pattern = store_adopt(store, firing->pattern);
    }
}

void opening_free(Opening *opening) {
    cursor_free(&opening->cursor);
    VEC_FREE(opening->sounding);
}

void driver_open(Driver *driver, const Net *net, const Store *parent, Feeder feeder) {
    Store *store = store_new(parent);
    *driver = (Driver){.store = store,
                       .stepper.binder = {.net = net, .store = store},
                       .feed = feed_open(net, store, feeder)};
}

void driver_close(Driver *driver) {
    stepper_free(&driver->stepper);
    feed_close(&driver->feed);
    store_free(driver->store);
    VEC_FREE(driver->arriving);
}

void driver_mark(const Driver *driver) {
    VEC_EACH (arrival, driver->feed.arrivals)
        store_mark(driver->store, arrival->colour);
}

static size_t first_undelivered(const Feed *feed, const Cursor *cursor) {
    return arrivals_before(feed->arrivals.items, feed->arrivals.count, cursor->fed_from,
                           cursor->fed_inclusive);
}

// Leaves the feed holding the cycle of the coming instant.
static bool gather_arrivals(const Cursor *cursor, Driver *driver, Budget *budget) {
    Feed *feed = &driver->feed;
    for (int64_t cycle = rat_floor(cursor->fed_from); cycle <= rat_floor(cursor->next); cycle++) {
        if (!feed_load(feed, cycle, budget))
            return false;
        for (size_t i = first_undelivered(feed, cursor);
             i < feed->arrivals.count && !rat_less(cursor->next, feed->arrivals.items[i].at); i++)
            VEC_PUSH(driver->arriving, feed->arrivals.items[i]);
    }
    return true;
}

static bool stop_at_second(void *count, const Outcome *outcome) {
    (void)outcome;
    return ++*(int *)count < 2;
}

// A race too large to list counts as one, and is no fault of the net's.
static bool is_race(const State *state, Stepper *stepper) {
    int count = 0;
    bool race = !outcomes_each(state, stepper, stop_at_second, &count);
    stepper->binder.budget.failure.failed = false;
    return race;
}

static void play_rounds(State *state, Driver *driver, Budget *budget) {
    Stepper *stepper = &driver->stepper;
    bool random = state->net->rules.conflict == CONFLICT_RANDOM, fired;
    do {
        size_t before = stepper->fired.count;
        if (random && driver->watch_races && !driver->raced && !stepper_failure(stepper)->failed)
            driver->raced = is_race(state, stepper);
        fired = chosen_round(state, stepper);
        budget_spend(budget, (int64_t)stepper->turns.count);
        // Where order made no difference it must not show, or a loop would differ from period to
        // period.
        if (random && stepper->fired.count > before + 1)
            qsort(stepper->fired.items + before, stepper->fired.count - before, sizeof(Firing),
                  firings_by_transition);
    } while (fired && state->net->rules.timing == TIMING_TIMED);
}

static Rat choose_next(const Cursor *cursor, const Feed *feed) {
    const State *state = &cursor->state;
    Rat own = state_next_instant(state);
    if (feed->places.count == 0 || state->net->rules.timing != TIMING_TIMED)
        return cursor->idle && feed->places.count == 0 ? RAT_INVALID : own;
    // With nothing more in this cycle, the next one's start is an instant at which to look again.
    size_t coming = first_undelivered(feed, cursor);
    Rat fed = coming < feed->arrivals.count ? feed->arrivals.items[coming].at
                                            : rat_add(rat_int(feed->cycle), RAT_ONE);
    return rat_valid(own) ? rat_min(own, fed) : fed;
}

bool cursor_step(Cursor *cursor, Driver *driver, Budget *budget) {
    enum { DUES_A_STEP = 16 }; // those that wait are moved up as others land
    State *state = &cursor->state;
    Stepper *stepper = &driver->stepper;
    stepper->fired.count = stepper->touched.count = driver->arriving.count = 0;
    if (!budget_spend(budget, INSTANT_COST) ||
        (driver->feed.places.count > 0 && !gather_arrivals(cursor, driver, budget)))
        return false;
    stepper->binder.work = 0;
    state_advance(state, stepper, cursor->next);
    VEC_EACH (arrival, driver->arriving)
        if (state_add_tokens(state, arrival->place, arrival->colour, 1) > 0)
            VEC_PUSH(stepper->touched, arrival->place);
    play_rounds(state, driver, budget);
    budget_spend(budget,
                 stepper->binder.work + FIRING_COST * (int64_t)stepper->fired.count +
                     (int64_t)(stepper->touched.count / 2 + state->dues.count / DUES_A_STEP));
    cursor->fed_from = state->now;
    cursor->fed_inclusive = true;
    cursor->idle = stepper->fired.count == 0 && state->dues.count == 0;
    cursor->next = choose_next(cursor, &driver->feed);
    Failure *failure = &stepper->binder.budget.failure;
    if (!rat_valid(cursor->next) && !cursor->idle && state->net->rules.timing != TIMING_TIMED)
        failure_set(failure, state->net->at, "the time in this net is too large to keep exactly");
    if (failure->failed) {
        driver->fault = *failure;
        driver->fault_at = state->now;
        failure->failed = false;
        stepper->fired.count = 0;
        cursor->idle = false;
        cursor->next = RAT_INVALID;
    }
    return true;
}
