#include "engine/net/run.h"

#include "engine/net/track.h"

struct Run {
    Parts parts;
    const Store *store;
    Feeder feeder;
    Track **tracks; // made when first read
    Firings firings;
    CountHistory counts;
    bool has_lent;
};

Run *run_new(const Net *net, const Store *store, Feeder feeder) {
    Run *run = NEW(Run, 1);
    *run = (Run){.parts = parts_performed(net), .store = store, .feeder = feeder};
    run->tracks = NEW(Track *, run->parts.count);
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    for (size_t i = 0; i < run->parts.count; i++)
        track_free(run->tracks[i]);
    free(run->tracks);
    parts_free(&run->parts);
    VEC_FREE(run->firings);
    VEC_FREE(run->counts);
    free(run);
}

const Net *run_net(const Run *run) {
    return run->parts.whole;
}

const Parts *run_parts(const Run *run) {
    return &run->parts;
}

Track *run_track(Run *run, size_t part) {
    if (!run->tracks[part])
        run->tracks[part] = track_new(run->parts.items[part].net, run->store, run->feeder, NULL);
    return run->tracks[part];
}

void run_release(Run *run) {
    for (size_t i = 0; run->has_lent && i < run->parts.count; i++)
        if (run->tracks[i])
            track_release(run->tracks[i]);
    run->has_lent = false;
}

FiringList run_firings(Run *run, Span span, Arena *arena, Budget *budget) {
    Firings *all = &run->firings;
    all->count = 0;
    run->has_lent = true;
    for (size_t part = 0; part < run->parts.count && budget->steps_left >= 0; part++) {
        size_t first = all->count;
        track_firings(run_track(run, part), span, false, budget, all);
        for (size_t i = first; i < all->count; i++)
            all->items[i].transition = run->parts.items[part].transitions[all->items[i].transition];
    }
    return (FiringList){ARENA_COPY_VEC(arena, *all), all->count};
}

CountSteps run_counts(Run *run, uint32_t place, Span span, Arena *arena, Budget *budget) {
    PartIndex where = run->parts.of_place[place];
    run->counts.count = 0;
    track_counts(run_track(run, where.part), where.index, span, false, budget, &run->counts);
    return (CountSteps){ARENA_COPY_VEC(arena, run->counts), run->counts.count};
}

// With a place, how its count repeats; with NO_INDEX, how the part's events do.
static Repeat part_repeat(Track *track, uint32_t place, Budget *budget) {
    const Lasso *lasso = track_lasso(track);
    Repeat unknown = {REPEAT_UNKNOWN, RAT_ZERO, RAT_ZERO};
    bool found = track_search(track, RAT_INVALID, budget);
    if (!found || (place != NO_INDEX && lasso->kind == LASSO_LOOPS && lasso->growth[place] > 0))
        return unknown;
    if (lasso->kind != LASSO_LOOPS)
        return (Repeat){REPEAT_ENDS, rat_max(lasso->sounds_until, track_frontier(track)->state.now),
                        RAT_ZERO};
    const Lap *lap = track_lap(track);
    if (lap->silent && place == NO_INDEX)
        return (Repeat){REPEAT_ENDS, lasso->sounds_until, RAT_ZERO};
    return (Repeat){REPEAT_LOOPS, place == NO_INDEX ? lap->heard_from : lap->lead_in,
                    lasso->period};
}

Repeat run_repeat(Run *run, Budget *budget) {
    Repeat all = {REPEAT_ENDS, RAT_ZERO, RAT_ZERO};
    for (size_t part = 0; part < run->parts.count && all.kind != REPEAT_UNKNOWN; part++)
        all = repeat_together(all, part_repeat(run_track(run, part), NO_INDEX, budget));
    return all;
}

Repeat run_count_repeat(Run *run, uint32_t place, Budget *budget) {
    PartIndex where = run->parts.of_place[place];
    return part_repeat(run_track(run, where.part), where.index, budget);
}

Rat run_ended_by(Run *run, Rat time, Budget *budget) {
    Rat end = RAT_ZERO;
    for (size_t part = 0; part < run->parts.count; part++) {
        Track *track = run_track(run, part);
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
