#include "engine/net/loop.h"

// Two walks, one a period ahead of the other.
typedef struct {
    const Lasso *lasso;
    Driver *driver;
    Budget budget;
    Cursor behind, ahead;
    bool *differs; // for each place
    size_t difference_count;
} CursorPair;

static void compare_place(CursorPair *pair, uint32_t place) {
    bool differs =
        pair->lasso->growth[place] == 0 &&
        !marking_place_equal(&pair->behind.state.present, &pair->ahead.state.present, place);
    pair->difference_count += (size_t)differs - (size_t)pair->differs[place];
    pair->differs[place] = differs;
}

// Performs the cursor's next instant if that is at `time`, and keeps what happened.
static void step_if_due(CursorPair *pair, Cursor *cursor, Rat time, Firings *fired,
                        Indices *touched) {
    const Stepper *stepper = &pair->driver->stepper;
    fired->count = 0;
    if (!rat_equal(cursor->next, time) || !cursor_step(cursor, pair->driver, &pair->budget))
        return;
    VEC_ASSIGN(*fired, stepper->fired);
    VEC_APPEND(*touched, stepper->touched.items, stepper->touched.count);
}

// Firings of one instant are compared as a set: their order is not heard.
static bool same_firings(Firings *a, Firings *b) {
    if (a->count != b->count)
        return false;
    VEC_SORT(*a, firings_by_transition);
    VEC_SORT(*b, firings_by_transition);
    for (size_t i = 0; i < a->count; i++)
        if (!firings_alike(&a->items[i], &b->items[i]))
            return false;
    return true;
}

// The time from which the performance is the same a period later, as far as `until`.
static Rat find_lead_in(CursorPair *pair, const Cursor *start, Rat period, Rat until) {
    Rat lead_in = start->next, period_start = rat_add(lead_in, period);
    cursor_assign(&pair->behind, start);
    cursor_assign(&pair->ahead, start);
    while (cursor_is_before(&pair->ahead, period_start) &&
           cursor_step(&pair->ahead, pair->driver, &pair->budget))
        continue;
    for (uint32_t p = 0; p < pair->behind.state.net->place_count; p++)
        compare_place(pair, p);
    Firings early = {0}, late = {0};
    Indices touched = {0};
    for (bool differed = false;;) {
        Rat time = rat_min(pair->behind.next, rat_sub(pair->ahead.next, period));
        touched.count = 0;
        step_if_due(pair, &pair->behind, time, &early, &touched);
        step_if_due(pair, &pair->ahead, rat_add(time, period), &late, &touched);
        VEC_EACH (place, touched)
            compare_place(pair, *place);
        // An instant at which only a busy spell ends cannot be heard, so no loop starts there.
        bool eventful = early.count + late.count + touched.count > 0, last = !rat_less(time, until);
        if (differed && (eventful || last))
            lead_in = time;
        if (last)
            break;
        differed =
            pair->difference_count > 0 || !same_firings(&early, &late) || (differed && !eventful);
    }
    VEC_FREE(early);
    VEC_FREE(late);
    VEC_FREE(touched);
    return lead_in;
}

// The lasso closes only when the feeds come round too, and the net may go round several times in
// that while. Each transition then fires a multiple of that many times.
static int64_t count_rounds(CursorPair *pair, const Cursor *start, const RunLoop *loop) {
    int64_t common = 0, rounds = 1;
    for (uint32_t t = 0; t < start->state.net->transition_count; t++)
        if (loop->firings[t] > 0)
            common = rat_gcd(common, loop->firings[t]);
    Rat period = pair->lasso->period, from = pair->lasso->saved.next;
    for (int64_t prime = 2; common > 1; prime++) {
        for (bool fits = true; common % prime == 0; common /= prime) {
            Rat shorter = rat_div(period, rat_int(rounds * prime));
            fits = fits && rat_valid(rat_add(from, shorter)) &&
                   !rat_less(
                       rat_add(from, period),
                       find_lead_in(pair, start, shorter, rat_add(from, rat_add(period, period))));
            rounds *= fits ? prime : 1;
        }
    }
    return rounds;
}

// The lead-in's events may start after it, and so may those that a loop leaves to the next.
static void hear(RunLoop *loop, const Firing *firing, Rat period, Rat grid) {
    bool holds_pattern = value_is(firing->emit, VALUE_PATTERN) || !value_is_black(firing->pattern);
    Rat until = holds_pattern ? firing->span.end : firing->span.begin;
    if (!rat_less(firing->at, loop->lead_in))
        until = rat_sub(until, period);
    if (!holds_pattern && !rat_less(until, loop->lead_in))
        until = rat_add(until, grid);
    loop->heard_from = rat_max(loop->heard_from, until);
}

RunLoop loop_measure(const Lasso *lasso, const Cursor *start, Driver *driver) {
    const Net *net = start->state.net;
    CursorPair pair = {lasso,
                       driver,
                       UNMETERED,
                       cursor_copy(start),
                       cursor_copy(start),
                       NEW(bool, net->place_count),
                       0};
    RunLoop loop = {.lead_in = find_lead_in(&pair, start, lasso->period, lasso->saved.next),
                    .firings = NEW(int64_t, net->transition_count),
                    .silent = true};
    loop.heard_from = loop.lead_in;
    Rat period_end = rat_add(loop.lead_in, lasso->period);
    cursor_assign(&pair.behind, start);
    while (cursor_is_before(&pair.behind, period_end) &&
           cursor_step(&pair.behind, driver, &pair.budget)) {
        VEC_EACH (firing, driver->stepper.fired) {
            bool in_period = !rat_less(firing->at, loop.lead_in);
            loop.firings[firing->transition] += in_period;
            loop.silent &= !in_period;
            hear(&loop, firing, lasso->period, net->rules.grid);
        }
    }
    loop.rounds = driver->feed.places.count > 0 ? count_rounds(&pair, start, &loop) : 1;
    cursor_free(&pair.behind);
    cursor_free(&pair.ahead);
    free(pair.differs);
    return loop;
}
