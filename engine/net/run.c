#include "engine/net/run.h"

#include "engine/net/recording.h"
#include "engine/net/track.h"

typedef struct {
    Track *track; // made when first read
    Track *own;   // for EARLIER_OWN, likewise
    Rat since;    // invalid unless it was resumed
    Earlier earlier;
} Strand;

// A place is known to have at least so many tokens throughout the span.
typedef struct {
    uint32_t place;
    int64_t least;
    Span span;
} MarkedSpan;

struct Run {
    Subnets subnets;
    const Store *store;
    Feeder feeder;
    Strand *strands;
    Run *past;
    Firings firings;
    CountHistory counts;
    VEC(MarkedSpan) marked;
    bool has_lent;
};

Run *run_new(const Net *net, const Store *store, Feeder feeder) {
    assert(!net->rules.model);
    Run *run = NEW(Run, 1);
    *run = (Run){.subnets = subnets_performed(net), .store = store, .feeder = feeder};
    run->strands = NEW(Strand, run->subnets.count);
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    for (size_t i = 0; i < run->subnets.count; i++) {
        track_free(run->strands[i].track);
        track_free(run->strands[i].own);
    }
    free(run->strands);
    subnets_free(&run->subnets);
    VEC_FREE(run->firings);
    VEC_FREE(run->counts);
    VEC_FREE(run->marked);
    free(run);
}

const Net *run_net(const Run *run) {
    return run->subnets.whole;
}

const Subnets *run_subnets(const Run *run) {
    return &run->subnets;
}

static Track *from_the_top(Run *run, size_t subnet, Track **track) {
    if (!*track)
        *track = track_new(run->subnets.items[subnet].net, run->store, run->feeder, NULL);
    return *track;
}

Track *run_track(Run *run, size_t subnet) {
    return from_the_top(run, subnet, &run->strands[subnet].track);
}

void run_resume(Run *run, size_t subnet, const Opening *opening, Earlier earlier) {
    Track *track = track_new(run->subnets.items[subnet].net, run->store, run->feeder, opening);
    run->strands[subnet] =
        (Strand){.track = track, .since = opening->cursor.state.now, .earlier = earlier};
}

void run_set_past(Run *run, Run *past) {
    run->past = past;
}

void run_release(Run *run) {
    for (; run && run->has_lent; run = run->past) {
        for (size_t i = 0; i < run->subnets.count; i++) {
            track_release(run->strands[i].track);
            track_release(run->strands[i].own);
        }
        run->has_lent = false;
    }
}

// The track that has a resumed subnet's earlier times, or NULL if the past has them.
static Track *earlier_track(Run *run, size_t subnet, Budget *budget) {
    Strand *strand = &run->strands[subnet];
    if (strand->earlier == EARLIER_LOOP) {
        track_search(strand->track, RAT_INVALID, budget);
        return strand->track;
    }
    return strand->earlier == EARLIER_PAST && run->past ? NULL
                                                        : from_the_top(run, subnet, &strand->own);
}

static void add_past_firings(Run *run, size_t subnet, Span span, Arena *arena, Budget *budget) {
    FiringList firings = run_firings(run->past, span, arena, budget);
    VEC_EACH (firing, firings) {
        uint32_t t = net_find_transition(run_net(run),
                                         run_net(run->past)->transitions[firing->transition].name);
        if (t == NO_INDEX || run->subnets.of_transition[t].subnet != subnet)
            continue;
        firing->transition = run->subnets.of_transition[t].index;
        VEC_PUSH(run->firings, *firing);
    }
}

// Returns whether the span also reaches the time at which the subnet was resumed.
static bool add_earlier_firings(Run *run, size_t subnet, Span span, Arena *arena, Budget *budget) {
    const Strand *strand = &run->strands[subnet];
    Span before = {span.begin, rat_min(span.end, strand->since)};
    size_t kept = run->firings.count;
    Track *track = earlier_track(run, subnet, budget);
    if (track)
        track_firings(track, before, strand->earlier == EARLIER_LOOP, budget, &run->firings);
    else
        add_past_firings(run, subnet, before, arena, budget);
    if (!rat_less(strand->since, span.end))
        return false;
    // Those that last beyond it come again with the opening.
    for (size_t i = kept; i < run->firings.count; i++)
        if (!rat_less(strand->since, run->firings.items[i].span.end))
            run->firings.items[kept++] = run->firings.items[i];
    run->firings.count = kept;
    return true;
}

static bool subnet_is_audible(const Subnet *subnet, Audible audible) {
    for (uint32_t t = 0; t < subnet->net->transition_count; t++)
        if (is_audible_in(audible, subnet->transitions[t]))
            return true;
    return !audible.bits;
}

static Recording *recording_of(const Run *run, size_t subnet) {
    Recording *recording = run_net(run)->recording;
    return recording && (!recording->subnets || recording->subnets[subnet]) ? recording : NULL;
}

static void add_recorded_firings(Run *run, size_t subnet, Span span, Budget *budget) {
    Firings *all = &run->firings;
    size_t kept = all->count;
    recording_firings(run_net(run)->recording, span, budget, all);
    for (size_t i = kept; i < all->count; i++) {
        SubnetIndex where = run->subnets.of_transition[all->items[i].transition];
        if (where.subnet != subnet)
            continue;
        all->items[kept] = all->items[i];
        all->items[kept++].transition = where.index;
    }
    all->count = kept;
}

FiringList run_firings(Run *run, Span span, Arena *arena, Budget *budget) {
    return run_audible_firings(run, (Audible){0}, span, arena, budget);
}

FiringList run_audible_firings(Run *run, Audible audible, Span span, Arena *arena, Budget *budget) {
    Firings *all = &run->firings;
    all->count = 0;
    run->has_lent = true;
    for (size_t subnet = 0; subnet < run->subnets.count && budget->steps_left >= 0; subnet++) {
        if (!subnet_is_audible(&run->subnets.items[subnet], audible))
            continue;
        size_t kept = all->count;
        Rat since = run->strands[subnet].since;
        if (recording_of(run, subnet))
            add_recorded_firings(run, subnet, span, budget);
        else if (!rat_less(span.begin, since))
            track_firings(run_track(run, subnet), span, false, budget, all);
        else if (add_earlier_firings(run, subnet, span, arena, budget))
            track_firings(run_track(run, subnet), (Span){since, span.end}, false, budget, all);
        for (size_t i = kept; i < all->count; i++) {
            uint32_t transition = run->subnets.items[subnet].transitions[all->items[i].transition];
            if (!is_audible_in(audible, transition))
                continue;
            if (kept < i)
                all->items[kept] = all->items[i];
            all->items[kept++].transition = transition;
        }
        all->count = kept;
    }
    return (FiringList){ARENA_COPY_VEC(arena, *all), all->count};
}

static void add_earlier_counts(Run *run, uint32_t place, Span span, Arena *arena, Budget *budget) {
    SubnetIndex where = run->subnets.of_place[place];
    const Place *declared = &run_net(run)->places[place];
    Track *track = earlier_track(run, where.subnet, budget);
    uint32_t then = track ? NO_INDEX : net_find_place(run_net(run->past), declared->name);
    if (track) {
        track_counts(track, where.index, span, run->strands[where.subnet].earlier == EARLIER_LOOP,
                     budget, &run->counts);
    } else if (then == NO_INDEX) {
        VEC_PUSH(run->counts, (CountStep){span.begin, declared->initial_count});
    } else {
        CountSteps steps = run_counts(run->past, then, span, arena, budget);
        VEC_ASSIGN(run->counts, steps);
    }
}

CountSteps run_counts(Run *run, uint32_t place, Span span, Arena *arena, Budget *budget) {
    // A colour that has outlived an edit may still name a place that has gone.
    if (place >= run_net(run)->place_count)
        return (CountSteps){arena_copy(arena, &(CountStep){span.begin, 0}, 1, sizeof(CountStep)),
                            1};
    SubnetIndex where = run->subnets.of_place[place];
    Rat since = run->strands[where.subnet].since;
    bool early = rat_less(span.begin, since);
    run->counts.count = 0;
    if (recording_of(run, where.subnet)) {
        recording_counts(run_net(run)->recording, place, span, budget, &run->counts);
        return (CountSteps){ARENA_COPY_VEC(arena, run->counts), run->counts.count};
    }
    if (early)
        add_earlier_counts(run, place, (Span){span.begin, rat_min(span.end, since)}, arena, budget);
    if (!early || (rat_less(since, span.end) && run->counts.count > 0))
        track_counts(run_track(run, where.subnet), where.index,
                     (Span){early ? since : span.begin, span.end}, false, budget, &run->counts);
    return (CountSteps){ARENA_COPY_VEC(arena, run->counts), run->counts.count};
}

static Span *marked_span(Run *run, uint32_t place, int64_t least) {
    VEC_EACH (known, run->marked)
        if (known->place == place && known->least == least)
            return &known->span;
    VEC_PUSH(run->marked, (MarkedSpan){place, least, {RAT_ZERO, RAT_ZERO}});
    return &VEC_LAST(run->marked).span;
}

// The search doubles its reach, and leaps over what is known.
Rat run_marked_since(Run *run, uint32_t place, int64_t least, Rat time, Arena *arena,
                     Budget *budget) {
    // A search gives one run many recordings in turn, so nothing is known of those.
    Span known =
        run_net(run)->recording ? (Span){RAT_ZERO, RAT_ZERO} : *marked_span(run, place, least);
    Span found = {time, time};
    for (int64_t reach = 1; found.begin.num > 0; reach *= 2) {
        if (rat_less(known.begin, found.begin) && !rat_less(known.end, found.begin)) {
            found = (Span){known.begin, rat_max(known.end, time)};
            reach = 1;
        }
        Rat from = rat_int(MAX_OF(rat_ceil(found.begin) - reach, 0));
        if (found.begin.num == 0)
            break;
        CountSteps steps = run_counts(run, place, (Span){from, found.begin}, arena, budget);
        if (!budget_spend(budget, 1) || steps.count == 0)
            break;
        size_t left = steps.count;
        while (left > 0 && steps.items[left - 1].count >= least)
            found.begin = steps.items[--left].from;
        if (left > 0)
            break;
    }
    if (!run_net(run)->recording)
        *marked_span(run, place, least) = found;
    return found.begin;
}

// With a place, how its count repeats; with NO_INDEX, how the subnet's events do.
static Repeat subnet_repeat(Run *run, size_t subnet, uint32_t place, Budget *budget) {
    if (recording_of(run, subnet))
        return recording_repeat(recording_of(run, subnet));
    Track *track = run_track(run, subnet);
    const Lasso *lasso = track_lasso(track);
    Repeat unknown = {REPEAT_UNKNOWN, RAT_ZERO, RAT_ZERO};
    bool found = track_search(track, RAT_INVALID, budget);
    if (!found || (place != NO_INDEX && lasso->kind == LASSO_LOOPS && lasso->growth[place] > 0))
        return unknown;
    if (lasso->kind != LASSO_LOOPS)
        return (Repeat){REPEAT_ENDS, rat_max(lasso->sounds_until, track_frontier(track)->state.now),
                        RAT_ZERO};
    const RunLoop *loop = track_loop(track);
    if (loop->silent && place == NO_INDEX)
        return (Repeat){REPEAT_ENDS, lasso->sounds_until, RAT_ZERO};
    return (Repeat){REPEAT_LOOPS, place == NO_INDEX ? loop->heard_from : loop->lead_in,
                    lasso->period};
}

Repeat run_repeat(Run *run, Budget *budget) {
    Repeat all = {REPEAT_ENDS, RAT_ZERO, RAT_ZERO};
    for (size_t subnet = 0; subnet < run->subnets.count && all.kind != REPEAT_UNKNOWN; subnet++)
        all = repeat_together(all, subnet_repeat(run, subnet, NO_INDEX, budget));
    return all;
}

Repeat run_count_repeat(Run *run, uint32_t place, Budget *budget) {
    SubnetIndex where = run->subnets.of_place[place];
    return subnet_repeat(run, where.subnet, where.index, budget);
}

Rat run_ended_by(Run *run, Rat time, Budget *budget) {
    Rat end = RAT_ZERO;
    for (size_t subnet = 0; subnet < run->subnets.count; subnet++) {
        if (recording_of(run, subnet)) {
            end = rat_max(end, recording_of(run, subnet)->ended_at);
            if (!rat_valid(end))
                return end;
            continue;
        }
        Track *track = run_track(run, subnet);
        const Lasso *lasso = track_lasso(track);
        // Once it has halted there is no need to follow the tokens that are still fed to it.
        while (!rat_valid(lasso->halted_at) && lasso->kind == LASSO_SEARCHING &&
               (!rat_valid(time) || !rat_less(time, track_frontier(track)->next)))
            if (!track_search(track, track_frontier(track)->next, budget))
                return RAT_INVALID;
        if (!rat_valid(lasso->halted_at) || (run_net(run)->rules.has_final && !lasso->halted_final))
            return RAT_INVALID;
        end = rat_max(end, lasso->halted_at);
    }
    return rat_less(time, end) ? RAT_INVALID : end;
}
