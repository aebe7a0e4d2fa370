#include "engine/net/track.h"

#include "engine/net/pages.h"
#include "engine/net/synthesis.h"

struct Track {
    Driver driver;
    Pages pages;
    Walker frontier;
    Lasso lasso;
    RunLoop loop;
    Rat advance;     // the most that an event can come before its instant
    Rat settled;     // in a loop, from here on nothing of the lead-in is left
    VEC(Value) lent; // colours that readers may still hold
};

// The furthest that a delay can move an event: earlier if `sign` is -1, later if it is 1.
static Rat greatest_shift(const Net *net, int sign) {
    Rat shift = RAT_ZERO;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Expr *delay = net->transitions[t].settings.delay;
        if (delay && delay->kind != EXPR_CONSTANT)
            shift =
                rat_max(shift, rat_int(sign < 0 ? COMPUTED_ADVANCE_CYCLES_MAX : DELAY_CYCLES_MAX));
        else if (delay && value_is(delay->constant, VALUE_NUMBER))
            shift = rat_max(shift, rat_mul(value_rat(delay->constant), rat_int(sign)));
    }
    return rat_min(shift, rat_int(DELAY_CYCLES_MAX));
}

Track *track_new(const Net *net, const Store *store, Feeder feeder, const Opening *start) {
    Track *track = NEW(Track, 1);
    driver_open(&track->driver, net, store, feeder);
    lasso_open(&track->lasso, net);
    Opening opening = {.cursor = cursor_start(state_initial(net))};
    if (start) {
        cursor_assign(&opening.cursor, &start->cursor);
        VEC_ASSIGN(opening.sounding, start->sounding);
        opening_adopt_colours(&opening, track->driver.store);
        controller_extend(&track->driver.stepper, &opening.cursor);
    }
    VEC_EACH (firing, opening.sounding)
        lasso_hear(&track->lasso, firing);
    track->advance = greatest_shift(net, -1);
    pages_open(&track->pages, &track->driver, opening);
    track->frontier = walker_copy(&track->pages.checkpoints.items[0]);
    return track;
}

void track_free(Track *track) {
    if (!track)
        return;
    walker_free(&track->frontier);
    pages_close(&track->pages);
    lasso_close(&track->lasso);
    driver_close(&track->driver);
    free(track->loop.firings);
    VEC_FREE(track->lent);
    free(track);
}

void track_release(Track *track) {
    if (track)
        track->lent.count = 0;
}

const Lasso *track_lasso(const Track *track) {
    return &track->lasso;
}

const Cursor *track_frontier(const Track *track) {
    return &track->frontier.cursor;
}

Store *track_store(const Track *track) {
    return track->driver.store;
}

const Failure *track_fault(const Track *track) {
    return &track->driver.fault;
}

const RunLoop *track_loop(Track *track) {
    if (!track->loop.firings)
        track->loop =
            loop_measure(&track->lasso, &track->pages.checkpoints.items[0].cursor, &track->driver);
    return &track->loop;
}

static void collect(void *context) {
    Track *track = context;
    Store *store = track->driver.store;
    if (!store_is_crowded(store))
        return;
    driver_mark(&track->driver);
    pages_mark(&track->pages, store);
    walker_mark(&track->frontier, store);
    lasso_mark(&track->lasso, store);
    VEC_EACH (colour, track->lent)
        store_mark(store, *colour);
    store_sweep(store);
}

bool track_search(Track *track, Rat time, Budget *budget) {
    Lasso *lasso = &track->lasso;
    while (lasso->kind == LASSO_SEARCHING &&
           (!rat_valid(time) || !rat_less(time, track->frontier.cursor.next))) {
        collect(track);
        if (!walker_step(&track->frontier, &track->pages, budget))
            return false;
        lasso_observe(lasso, &track->frontier.cursor, &track->driver, budget);
        if (lasso->kind == LASSO_LOOPS)
            track->settled = rat_add(lasso->saved.next, lasso->reach);
    }
    return true;
}

static void run_out(const Track *track, Budget *budget) {
    const Net *net = track->frontier.cursor.state.net;
    budget->steps_left = -1;
    failure_set(&budget->failure, net->at,
                "`%s` fires too often, or is asked for a time too far ahead, to be followed within "
                "the limit on one query's work",
                net->name);
}

// Moves a span by whole periods to just after the loop has settled. Returns how many periods back.
static bool fold(Track *track, Span *span, bool extended, Budget *budget, int64_t *periods) {
    *periods = 0;
    if (!track_search(track, span->begin, budget))
        return false;
    if (track->lasso.kind == LASSO_LOOPS && (extended || rat_less(track->settled, span->begin))) {
        Rat quotient = rat_div(rat_sub(span->begin, track->settled), track->lasso.period);
        Rat shift = rat_mul(rat_int(*periods = rat_floor(quotient)), track->lasso.period);
        *span = (Span){rat_sub(span->begin, shift), rat_sub(span->end, shift)};
        if (!rat_valid(quotient))
            return false;
    }
    return rat_valid(span->begin) && rat_valid(span->end);
}

static const Page *page_at(Track *track, int64_t index, Budget *budget) {
    const Page *page = budget_spend(budget, 1)
                           ? pages_get(&track->pages, index, budget, (SafePoint){collect, track})
                           : NULL;
    if (!page)
        run_out(track, budget);
    return page;
}

static bool is_last_page(const Page *page, Rat until) {
    return !rat_valid(page->next) || rat_less(until, page->next);
}

static void lend(Track *track, Value colour) {
    if (value_is_object(colour) && colour.object->level > 0 &&
        (track->lent.count == 0 || VEC_LAST(track->lent).object != colour.object))
        VEC_PUSH(track->lent, colour);
}

static void hand_out(Track *track, Firing firing, Rat shift, Firings *out) {
    if (shift.num != 0) {
        bool delayed = !rat_equal(firing.at, firing.span.begin);
        firing.at = rat_add(firing.at, shift);
        firing.span = (Span){delayed ? rat_add(firing.span.begin, shift) : firing.at,
                             rat_add(firing.span.end, shift)};
    }
    if (!rat_valid(firing.span.begin) || !rat_valid(firing.span.end))
        return;
    lend(track, firing.emit);
    lend(track, firing.colour);
    lend(track, firing.pattern);
    VEC_PUSH(*out, firing);
}

static void report_fault(const Track *track, Rat until, Budget *budget) {
    const Driver *driver = &track->driver;
    if (driver->fault.failed && !rat_less(until, driver->fault_at))
        failure_set(&budget->failure, driver->fault.at,
                    "%s (at cycle %s, where this part of `%s` stops)", driver->fault.message,
                    rat_text(driver->fault_at).text, driver->feed.net->name);
}

void track_firings(Track *track, Span span, bool extended, Budget *budget, Firings *out) {
    Span read = span;
    int64_t periods;
    if (!fold(track, &read, extended, budget, &periods)) {
        run_out(track, budget);
        return;
    }
    Rat shift = rat_sub(span.begin, read.begin), until = rat_add(read.end, track->advance);
    bool point = rat_equal(read.begin, read.end);
    size_t count_before = out->count;
    const Page *page = page_at(track, pages_index(&track->pages, read.begin), budget);
    for (size_t first = 0; page; first = page ? page->carried : 0) {
        for (size_t i = first;
             i < page->firings.count && !rat_less(until, page->firings.items[i].at); i++) {
            const Firing *firing = &page->firings.items[i];
            if (rat_less(read.begin, firing->span.end) &&
                rat_compare(firing->span.begin, read.end) < point)
                hand_out(track, *firing, shift, out);
        }
        budget_spend(budget, (int64_t)(2 * (out->count - count_before) + page->firings.count / 16));
        count_before = out->count;
        page = is_last_page(page, until)
                   ? NULL
                   : page_at(track, pages_index(&track->pages, page->next), budget);
    }
    report_fault(track, read.end, budget);
}

void track_counts(Track *track, uint32_t place, Span span, bool extended, Budget *budget,
                  CountHistory *out) {
    Span read = span;
    int64_t periods;
    if (!fold(track, &read, extended, budget, &periods)) {
        run_out(track, budget);
        return;
    }
    Rat shift = rat_sub(span.begin, read.begin);
    __int128 all_growth = periods != 0 ? (__int128)periods * track->lasso.growth[place] : 0;
    int64_t growth = (int64_t)MAX_OF(MIN_OF(all_growth, TOKENS_MAX), -TOKENS_MAX);
    const Page *page = page_at(track, pages_index(&track->pages, read.begin), budget);
    if (page)
        count_history_add(out, span.begin, MAX_OF(page->counts[place] + growth, 0));
    while (page) {
        VEC_EACH (change, page->changes) {
            int64_t count = MAX_OF(change->count + growth, 0);
            if (change->place != place || count == VEC_LAST(*out).count)
                continue;
            bool at_start = !rat_less(read.begin, change->at);
            if (!at_start && !rat_less(change->at, read.end))
                break;
            count_history_add(out, at_start ? span.begin : rat_add(change->at, shift), count);
        }
        budget_spend(budget, (int64_t)page->changes.count / 16);
        page = is_last_page(page, read.end)
                   ? NULL
                   : page_at(track, pages_index(&track->pages, page->next), budget);
    }
    report_fault(track, read.end, budget);
}

bool track_state_before(Track *track, Rat time, Budget *budget, Cursor *cursor) {
    Span read = {time, time};
    int64_t periods;
    if (!fold(track, &read, false, budget, &periods))
        return false;
    const Cursor *before = pages_cursor_before(
        &track->pages, pages_index(&track->pages, read.begin), budget, (SafePoint){collect, track});
    if (!before) {
        run_out(track, budget);
        return false;
    }
    cursor_assign(cursor, before);
    while (cursor_is_before(cursor, read.begin))
        if (!cursor_step(cursor, &track->driver, budget))
            return false;
    State *state = &cursor->state;
    Rat shift = rat_sub(time, read.begin);
    state->now = rat_add(state->now, shift);
    cursor->next = rat_add(cursor->next, shift);
    cursor->fed_from = rat_add(cursor->fed_from, shift);
    VEC_EACH (due, state->dues)
        due->at = rat_add(due->at, shift);
    for (uint32_t p = 0; periods > 0 && p < state->net->place_count; p++)
        state_add_more(state, p,
                       (int64_t)MIN_OF((__int128)periods * track->lasso.growth[p], TOKENS_MAX));
    return true;
}

static bool outlasts(const Firing *firing, Rat time) {
    Rat landing = rat_add(firing->at, rat_sub(firing->span.end, firing->span.begin));
    return (rat_less(firing->at, time) || firing->round == OUT_OF_TURN) &&
           (rat_less(time, firing->span.end) || rat_less(time, landing));
}

bool track_opening_at(Track *track, Rat time, Store *store, Budget *budget, Opening *opening) {
    const Net *net = track->driver.feed.net;
    Firings near = {0};
    *opening = (Opening){.cursor.state = state_initial(net)};
    Span around = {rat_sub(time, track->advance), rat_add(time, greatest_shift(net, 1))};
    if (!rat_equal(around.begin, around.end))
        around.end = rat_add(around.end, net->rules.grid);
    track_firings(track, around, false, budget, &near);
    VEC_EACH (firing, near)
        if (outlasts(firing, time))
            VEC_PUSH(opening->sounding, *firing);
    VEC_FREE(near);
    Cursor *cursor = &opening->cursor;
    if (!track_state_before(track, time, budget, cursor) ||
        (track->driver.fault.failed && rat_less(track->driver.fault_at, time))) {
        opening_free(opening);
        return false;
    }
    state_advance(&cursor->state, &track->driver.stepper, time);
    cursor->next = net_first_instant(net, time);
    opening_adopt_colours(opening, store);
    return true;
}
