#include "engine/net/lasso.h"

#include "engine/net/enabling.h"

#include "engine/base/hash.h"

// More tokens than any arc can ask for: what a growing place will hold in the end.
#define PLENTY (INT64_C(1) << 55)

void lasso_open(Lasso *lasso, const Net *net) {
    *lasso = (Lasso){.saved.state = state_initial(net),
                     .growth = NEW(int64_t, net->place_count),
                     .reach = RAT_ZERO,
                     .sounds_until = RAT_ZERO,
                     .has_fired = NEW(bool, net->transition_count),
                     .next_save = 1};
}

void lasso_close(Lasso *lasso) {
    cursor_free(&lasso->saved);
    marking_free(&lasso->halted_marking);
    free(lasso->growth);
    free(lasso->has_fired);
    VEC_FREE(lasso->refuted);
}

void lasso_mark(const Lasso *lasso, Store *store) {
    state_mark(&lasso->saved.state, store);
    marking_mark(&lasso->halted_marking, store);
}

// Whether the later queue is the earlier with more of its last colour.
static bool only_extends(const Marking *earlier, const Marking *later, uint32_t place) {
    uint32_t runs = marking_run_count(later, place);
    if (!later->net->places[place].coloured)
        return true;
    if (runs != marking_run_count(earlier, place))
        return false;
    for (uint32_t i = 0; i < runs; i++) {
        TokenRun a = marking_run(earlier, place, i), b = marking_run(later, place, i);
        if (!value_equal(a.colour, b.colour) || (a.count != b.count && i + 1 < runs))
            return false;
    }
    return true;
}

static bool place_recurs(const State *earlier, const State *later, uint32_t place) {
    int64_t growth = later->present.counts[place] - earlier->present.counts[place];
    if (growth < 0 || later->free.counts[place] - earlier->free.counts[place] != growth)
        return false;
    if (growth == 0)
        return marking_place_equal(&earlier->present, &later->present, place) &&
               marking_place_equal(&earlier->free, &later->free, place);
    return later->net->places[place].capacity == NO_CAPACITY && !later->net->controller &&
           only_extends(&earlier->present, &later->present, place) &&
           only_extends(&earlier->free, &later->free, place);
}

// Tells most timings apart at their last due or their first few, however many are waiting.
static bool waits_equal(const State *a, const State *b) {
    size_t i = 0, j = 0;
    if (a->dues.count > 0 && b->dues.count > 0 &&
        !rat_equal(rat_sub(VEC_LAST(a->dues).at, a->now), rat_sub(VEC_LAST(b->dues).at, b->now)))
        return false;
    while (i < a->dues.count && j < b->dues.count) {
        Rat left = a->dues.items[i].at, right = b->dues.items[j].at;
        if (!rat_equal(rat_sub(left, a->now), rat_sub(right, b->now)))
            return false;
        while (++i < a->dues.count && rat_equal(a->dues.items[i].at, left)) {
        }
        while (++j < b->dues.count && rat_equal(b->dues.items[j].at, right)) {
        }
    }
    return i == a->dues.count && j == b->dues.count;
}

static bool timings_equal(const State *a, const State *b) {
    if (!waits_equal(a, b))
        return false;
    Bytes left = {0}, right = {0};
    state_encode_timing(a, &left);
    state_encode_timing(b, &right);
    bool equal = VEC_EQUAL(left, right);
    VEC_FREE(left);
    VEC_FREE(right);
    return equal;
}

static bool feeds_recur(const Lasso *lasso, Rat distance) {
    const Repeat *feeds = &lasso->feeds;
    return feeds->kind != REPEAT_UNKNOWN && !rat_less(lasso->saved.state.now, feeds->lead_in) &&
           (feeds->kind == REPEAT_ENDS || rat_div(distance, feeds->period).den == 1);
}

static bool recurs(Lasso *lasso, const State *now) {
    const State *saved = &lasso->saved.state;
    uint32_t places = now->net->place_count;
    for (uint32_t i = 0, p = lasso->witness; i < places; i++, p = p + 1 < places ? p + 1 : 0) {
        if (!place_recurs(saved, now, p)) {
            lasso->witness = p;
            return false;
        }
    }
    return feeds_recur(lasso, rat_sub(now->now, saved->now)) && timings_equal(saved, now);
}

static bool same_firings(const Firings *a, const Firings *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (!firings_alike(&a->items[i], &b->items[i]) || a->items[i].round != b->items[i].round)
            return false;
    return a->count == b->count;
}

// More tokens can only enable an input or read arc, so a period that goes the same way with plenty
// goes that way with any number between. That leaves arcs that count, and inhibitors that are not
// yet shut.
static bool growth_is_unseen(const Lasso *lasso, const int64_t *lowest) {
    const Net *net = lasso->saved.state.net;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        ARCS_EACH (arc, &net->transitions[t], ARC_COUNT)
            if (lasso->growth[arc->place] > 0)
                return false;
        ARCS_EACH (arc, &net->transitions[t], ARC_INHIBITOR)
            if (lasso->growth[arc->place] > 0 && lowest[arc->place] < arc->weight)
                return false;
    }
    return true;
}

static bool kept_plenty(const Lasso *lasso, const State *real, const State *rich) {
    for (uint32_t p = 0; p < real->net->place_count; p++)
        if (rich->present.counts[p] !=
                real->present.counts[p] + (lasso->growth[p] > 0 ? PLENTY : 0) ||
            !place_recurs(real, rich, p))
            return false;
    return true;
}

// Replays the period beside a copy in which every growing place already has plenty, watching for
// races.
static bool period_is_certain(Lasso *lasso, Rat period_end, Driver *driver) {
    const Net *net = lasso->saved.state.net;
    Cursor real = cursor_copy(&lasso->saved), rich = cursor_copy(&lasso->saved);
    int64_t *lowest = memory_copied(real.state.free.counts, net->place_count, sizeof *lowest);
    Budget budget = UNMETERED;
    Firings fired = {0};
    Failure fault = driver->fault;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (lasso->growth[p] > 0)
            state_add_more(&rich.state, p, PLENTY);
    driver->watch_races = true;
    driver->raced = false;
    bool same = true;
    while (same && rat_less(real.state.now, period_end)) {
        same = rat_equal(real.next, rich.next) && rat_valid(real.next) &&
               cursor_step(&real, driver, &budget);
        VEC_ASSIGN(fired, driver->stepper.fired);
        lasso->hopeless = driver->raced;
        same = same && !driver->raced && cursor_step(&rich, driver, &budget) && !driver->raced &&
               same_firings(&fired, &driver->stepper.fired);
        VEC_EACH (firing, fired)
            ARCS_EACH (arc, &net->transitions[firing->transition], ARC_INPUT)
                lowest[arc->place] = MAX_OF(lowest[arc->place] - arc->weight, 0);
    }
    same = same && rat_valid(rich.next) && kept_plenty(lasso, &real.state, &rich.state) &&
           growth_is_unseen(lasso, lowest);
    driver->watch_races = false;
    driver->fault = fault;
    VEC_FREE(fired);
    free(lowest);
    cursor_free(&real);
    cursor_free(&rich);
    return same;
}

static bool closes_loop(Lasso *lasso, const State *now, Driver *driver) {
    // Each refutation costs a replay, so only a few are tried from one saved state.
    enum { REFUTATIONS_MAX = 64 };
    if (!lasso->have_saved || lasso->hopeless || !recurs(lasso, now))
        return false;
    uint64_t growing = 0;
    for (uint32_t p = 0; p < now->net->place_count; p++)
        if ((lasso->growth[p] = now->present.counts[p] - lasso->saved.state.present.counts[p]) > 0)
            growing = hash_mix(growing, p) | 1;
    if (growing == 0 && now->net->rules.conflict != CONFLICT_RANDOM)
        return true;
    VEC_EACH (refuted, lasso->refuted)
        if (*refuted == growing)
            return false;
    if (growing != 0 && lasso->refuted.count >= REFUTATIONS_MAX)
        return false;
    VEC_PUSH(lasso->refuted, growing);
    return period_is_certain(lasso, now->now, driver);
}

static void save(Lasso *lasso, const Cursor *walker, const Driver *driver, Budget *budget) {
    // Finding out how the feeds repeat gets effort in proportion to this search's own.
    enum { FEED_STEPS_EACH = 64, FEED_STEPS_LEAST = 4096, FEED_STEPS_MOST = 1 << 19 };
    cursor_assign(&lasso->saved, walker);
    lasso->have_saved = true;
    lasso->hopeless = false;
    lasso->refuted.count = 0;
    lasso->next_save *= 2;
    if (lasso->feeds.kind != REPEAT_UNKNOWN)
        return;
    int64_t allowed = MIN_OF(FEED_STEPS_LEAST + FEED_STEPS_EACH * lasso->steps, FEED_STEPS_MOST);
    Budget own = {.steps_left = allowed};
    lasso->feeds = feed_repeat(&driver->feed, &own);
    budget_spend(budget, (allowed - own.steps_left) / FEED_STEPS_EACH);
}

static void note_halt(Lasso *lasso, const Cursor *walker, Driver *driver) {
    const Marking *marking = &walker->state.present;
    bool newly_idle = walker->idle && !lasso->was_idle;
    lasso->was_idle = walker->idle;
    if (newly_idle)
        lasso->idle_since = walker->state.now;
    if (!newly_idle || rat_valid(lasso->halted_at))
        return;
    lasso->halted_final = marking_is_final(marking);
    if (!lasso->halted_final && binding_awaits_outside(&driver->stepper.binder, marking))
        return;
    lasso->halted_at = walker->state.now;
    lasso->halted_marking = marking_empty(marking->net);
    marking_assign(&lasso->halted_marking, marking);
}

void lasso_hear(Lasso *lasso, const Firing *firing) {
    const Net *net = lasso->saved.state.net;
    const Settings *settings = &net->transitions[firing->transition].settings;
    bool usual = !settings->duration && !settings->delay && lasso->steps > 0;
    lasso->sounds_until = rat_max(lasso->sounds_until, firing->span.end);
    lasso->reach =
        rat_max(lasso->reach, usual ? net->rules.grid : rat_sub(firing->span.end, firing->at));
}

void lasso_observe(Lasso *lasso, const Cursor *walker, Driver *driver, Budget *budget) {
    VEC_EACH (firing, driver->stepper.fired) {
        lasso->has_fired[firing->transition] = true;
        lasso_hear(lasso, firing);
    }
    note_halt(lasso, walker, driver);
    if (!rat_valid(walker->next)) {
        lasso->kind = walker->idle ? LASSO_STOPS : LASSO_FAILED;
    } else if (closes_loop(lasso, &walker->state, driver)) {
        lasso->kind = LASSO_LOOPS;
        lasso->period = rat_sub(walker->state.now, lasso->saved.state.now);
    } else if (++lasso->steps >= lasso->next_save) {
        save(lasso, walker, driver, budget);
    }
}
