#include "analysis/joint/hearing.h"

#include "analysis/joint/rhythm.h"

// The past multiplies the states, and a pattern that keeps asking for more of it will never stop.
enum { LOOKBACK_CYCLES_MAX = 16, EXACT_REVISIONS = 8 };

static const char READS_FUTURE[] = "a pattern looks ahead in a net that has choices";
static const char READS_PAST[] =
    "a pattern looks more than 16 cycles back in a net that has choices";
static const char READS_PERFORMER[] = "a pattern plays colours that come from the performer";
static const char CARRIES_READER[] = "a firing carries a pattern that reads a net or a knob";

// What stands for a value that a firing carries: a pattern may be heard by its rhythm alone.
static bool carry(Joint *joint, unsigned hears, Value *value) {
    if (value_is(*value, VALUE_UNBOUND))
        return joint_fall_back(joint, READS_PERFORMER);
    if (!value_is(*value, VALUE_PATTERN))
        return true;
    uintptr_t key[] = {(uintptr_t)value->object->identity, hears & (HEARS_FREELY | HEARS_VALUES)};
    uint32_t index = key_set_add(&joint->carried, key, sizeof key);
    if (index < joint->carried_as.count) {
        *value = joint->carried_as.items[index];
        return true;
    }
    if (!(hears & HEARS_VALUES))
        *value = rhythm_alone(joint->search.store, *value);
    VEC_PUSH(joint->carried_as, *value);
    if (node_traits(*value) & (TRAIT_NET | TRAIT_LIVE))
        return joint_fall_back(joint, CARRIES_READER);
    if (!(hears & HEARS_FREELY) || joint->repeat.kind == REPEAT_UNKNOWN)
        return true;
    Periodicity own = joint_phase_of(joint, *value).periodicity;
    if (own.kind != REPEAT_UNKNOWN &&
        (own.period.num == 0 ||
         (joint->repeat.period.num > 0 && rat_div(joint->repeat.period, own.period).den == 1)))
        return true;
    own = periodicity_together(own, periodicity_looping(joint->setup.period));
    joint->setup.period = own.kind == REPEAT_UNKNOWN ? RAT_INVALID : own.period;
    return joint_revise(joint);
}

static bool add_firing(Joint *joint, const Member *member, Recording *past, Firing firing) {
    unsigned hears = member->hears[firing.transition];
    firing.round = 0;
    firing.emit = hears & HEARS_EMIT ? firing.emit : BLACK;
    firing.colour = hears & HEARS_COLOUR ? firing.colour : BLACK;
    firing.pattern = hears & HEARS_PATTERN ? firing.pattern : BLACK;
    if (!(hears & HEARS_TIMES) && value_is_black(firing.emit) && value_is_black(firing.colour) &&
        value_is_black(firing.pattern))
        return true;
    const Settings *settings = &member->net->transitions[firing.transition].settings;
    if (value_is(firing.colour, VALUE_UNBOUND) ||
        (member->has_performer && settings->duration && settings->duration->kind != EXPR_CONSTANT))
        return joint_fall_back(joint, READS_PERFORMER);
    if (!carry(joint, hears, &firing.emit) || !carry(joint, hears, &firing.pattern))
        return false;
    recording_add_firing(past, firing);
    return true;
}

bool hearing_add_round(Joint *joint, const Member *member, Recording *past, Firings *fired) {
    // A run puts them in this order, on which the order of fed tokens depends.
    Firings sorted = {0};
    if (member->net->rules.conflict == CONFLICT_RANDOM && fired->count > 1) {
        VEC_ASSIGN(sorted, *fired);
        VEC_SORT(sorted, firings_by_transition);
        fired = &sorted;
    }
    bool added = true;
    VEC_EACH (firing, *fired)
        added = added && add_firing(joint, member, past, *firing);
    VEC_FREE(sorted);
    return added;
}

static void add_count(const Joint *joint, const Member *member, Recording *past,
                      CountChange change) {
    int64_t last = past->counts[change.place];
    change.count = MIN_OF(change.count, member->read_up_to[change.place]);
    VEC_EACH (earlier, past->changes)
        last = earlier->place == change.place ? earlier->count : last;
    if (!rat_less(rat_negate(joint->setup.lookback), change.at))
        past->counts[change.place] = change.count;
    else if (change.count != last)
        VEC_PUSH(past->changes, change);
}

void hearing_add_marking(const Joint *joint, const Member *member, Recording *past,
                         const Marking *marking) {
    VEC_EACH (place, member->read_places)
        add_count(joint, member, past, (CountChange){RAT_ZERO, *place, marking->counts[*place]});
}

void hearing_pass_time(const Joint *joint, Recording *past, Rat elapsed) {
    Rat back = rat_negate(elapsed), oldest = rat_negate(joint->setup.lookback);
    size_t kept = 0;
    // A heard firing is never early, so it stops running no later than it stops sounding.
    VEC_EACH (firing, past->firings)
        if (rat_less(oldest, rat_add(firing->span.end, back)))
            past->firings.items[kept++] = firing_moved(*firing, back);
    past->firings.count = kept;
    kept = 0;
    VEC_EACH (change, past->changes) {
        change->at = rat_add(change->at, back);
        if (rat_less(oldest, change->at))
            past->changes.items[kept++] = *change;
        else
            past->counts[change->place] = change->count;
    }
    past->changes.count = kept;
}

static int by_instant(const void *left, const void *right) {
    const Firing *a = left, *b = right;
    int order = rat_compare(a->at, b->at);
    return order != 0 ? order : COMPARE(a->round, b->round);
}

static void take_up_firings(Joint *joint, const Member *member, Recording *past, Query *query) {
    Rat from = joint->search.from, latest = member->net->rules.grid;
    for (uint32_t t = 0; t < member->net->transition_count; t++) {
        const Expr *delay = member->net->transitions[t].settings.delay;
        if (member->hears[t] && delay)
            latest = rat_max(latest, rat_add(value_rat(delay->constant), member->net->rules.grid));
    }
    FiringList firings =
        run_firings(performance_run(joint->performance, member->index),
                    (Span){rat_sub(from, joint->setup.lookback), rat_add(from, latest)},
                    query->arena, query->budget);
    size_t kept = 0;
    VEC_EACH (firing, firings) {
        if (!rat_less(firing->at, from) && firing->round != OUT_OF_TURN)
            continue;
        firing->round = (uint32_t)kept; // for a stable order
        firing->emit = store_adopt(joint->search.store, firing->emit);
        firing->colour = store_adopt(joint->search.store, firing->colour);
        firing->pattern = store_adopt(joint->search.store, firing->pattern);
        firings.items[kept++] = firing_moved(*firing, rat_negate(from));
    }
    firings.count = kept;
    VEC_SORT(firings, by_instant);
    VEC_EACH (firing, firings)
        if (!joint->revised)
            add_firing(joint, member, past, *firing);
}

void hearing_start(Joint *joint, const Member *member, Recording *past) {
    VEC_EACH (place, member->read_places)
        past->counts[*place] =
            MIN_OF(member->net->places[*place].initial_count, member->read_up_to[*place]);
    if (!search_is_midway(&joint->search))
        return;
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Query query = joint_query(joint, &budget);
    Rat from = joint->search.from;
    take_up_firings(joint, member, past, &query);
    VEC_EACH (place, member->read_places) {
        CountSteps steps =
            run_counts(performance_run(joint->performance, member->index), *place,
                       (Span){rat_sub(from, joint->setup.lookback), from}, query.arena, &budget);
        VEC_EACH (step, steps)
            add_count(joint, member, past,
                      (CountChange){rat_sub(step->from, from), *place, step->count});
    }
    if (budget.steps_left < 0)
        failure_undecidable(&joint->failure, member->net->at, "`%s` is too far on to follow",
                            member->net->name);
}

// An event that fails is left out, as it is when the piece plays.
static bool query_onsets(Joint *joint, Value pattern, bool is_feed, Span span, FedTokens *out) {
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Query query = joint_query(joint, &budget);
    EventList events = sorted_onsets(&query, pattern, span);
    VEC_EACH (event, events)
        VEC_PUSH(*out, (FedToken){event->whole.begin,
                                  is_feed ? pattern_keep_value(joint->search.store, event->value)
                                          : BLACK});
    return (budget.steps_left >= 0 && rat_valid(span.end)) ||
           failure_undecidable(&joint->failure, pattern.object->at,
                               "this pattern is too dense, or its times too fine, to search");
}

static bool look_further_back(Joint *joint, Rat needed) {
    JointSetup *setup = &joint->setup;
    if (rat_less(rat_int(LOOKBACK_CYCLES_MAX), needed))
        return joint_fall_back(joint, READS_PAST);
    setup->lookback = setup->revisions < EXACT_REVISIONS
                          ? needed
                          : rat_max(needed, rat_add(setup->lookback, setup->lookback));
    return joint_revise(joint);
}

static bool query_members(Joint *joint, Value pattern, bool is_feed, Span span, FedTokens *out) {
    VEC_EACH (member, joint->members) {
        Recording *past = (*member)->recorded.recording;
        if (!past)
            continue;
        past->origin = past->earliest_read = span.begin;
        past->known_until = span.end;
        past->overrun = false;
    }
    if (!query_onsets(joint, pattern, is_feed, span, out))
        return false;
    Rat earliest = span.begin;
    VEC_EACH (member, joint->members) {
        const Recording *past = (*member)->recorded.recording;
        if (past && past->overrun)
            return joint_fall_back(joint, READS_FUTURE);
        earliest = past ? rat_min(earliest, past->earliest_read) : earliest;
    }
    Rat needed = rat_sub(span.begin, earliest);
    return !rat_less(joint->setup.lookback, needed) || look_further_back(joint, needed);
}

// NULL on a failure.
static const FedTokens *onsets_of_cycle(Joint *joint, JointPattern *pattern, bool is_feed,
                                        int64_t cycle) {
    uint32_t index = key_set_find(&pattern->cycles, &cycle, sizeof cycle);
    if (index != NO_INDEX)
        return &pattern->onsets.items[index];
    FedTokens onsets = {0};
    if (!query_onsets(joint, pattern->pattern, is_feed,
                      (Span){rat_int(cycle), rat_add(rat_int(cycle), RAT_ONE)}, &onsets)) {
        VEC_FREE(onsets);
        return NULL;
    }
    key_set_add(&pattern->cycles, &cycle, sizeof cycle);
    VEC_PUSH(pattern->onsets, onsets);
    joint->onset_bytes += onsets.capacity * sizeof(FedToken);
    return &VEC_LAST(pattern->onsets);
}

// Appends those at the clock's time, and returns whether there is a later one.
static bool take_onsets(const FedToken *onsets, size_t count, JointClock *clock, FedTokens *now) {
    size_t at = FIRST_NOT_BEFORE(i, 0, count, rat_less(onsets[i].at, clock->time));
    for (; at < count && rat_equal(onsets[at].at, clock->time); at++)
        VEC_PUSH(*now, onsets[at]);
    if (at < count)
        clock->next = rat_min(clock->next, rat_sub(onsets[at].at, clock->time));
    return at < count;
}

bool hearing_onsets(Joint *joint, JointPattern *pattern, bool is_feed, JointClock *clock,
                    FedTokens *now) {
    Span span = {clock->time, rat_add(clock->time, clock->next)};
    if (pattern->reads_state) {
        joint->onsets.count = 0;
        if (!query_members(joint, pattern->pattern, is_feed, span, &joint->onsets))
            return false;
        take_onsets(joint->onsets.items, joint->onsets.count, clock, now);
        return true;
    }
    for (int64_t cycle = rat_floor(span.begin); rat_less(rat_int(cycle), span.end); cycle++) {
        const FedTokens *onsets = onsets_of_cycle(joint, pattern, is_feed, cycle);
        if (!onsets)
            return false;
        if (take_onsets(onsets->items, onsets->count, clock, now))
            break;
    }
    return true;
}

bool hearing_run_has_ended(Joint *joint, JointClock *clock) {
    if (!joint->performance)
        return false;
    Rat end = performance_ended_by(joint->performance, rat_add(clock->time, RAT_ONE),
                                   &(Budget){.steps_left = QUERY_STEPS_MAX});
    if (rat_less(clock->time, end))
        clock->next = rat_min(clock->next, rat_sub(end, clock->time));
    return rat_valid(end) && !rat_less(clock->time, end);
}
