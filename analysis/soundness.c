#include "analysis/soundness.h"

#include "analysis/clusters.h"
#include "analysis/invariants.h"
#include "analysis/methods.h"
#include "analysis/skeleton.h"
#include "analysis/space/coverability.h"
#include "analysis/space/fixpoints.h"

// Once the search is known to be endless or in vain, it goes only this far, for something to show.
enum { MARKINGS_FOR_EXAMPLES = 20000, BASIS_STEPS = 2000000 };
// About a second, for a search that may not be needed.
enum { CLUSTER_MARKINGS_MAX = 1000000 };

static const unsigned GIVING = 1U << ARC_OUTPUT, TAKING = (1U << ARC_OUTPUT) - 1;

// The one place with no neighbours on that side, or else NO_INDEX.
static uint32_t only_end(const Net *net, const Neighbours *side) {
    uint32_t end = NO_INDEX, count = 0;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (neighbours_at(side, p).count == 0 && count++ == 0)
            end = p;
    return count == 1 ? end : NO_INDEX;
}

// Whether arcs lead from the place to every node: through `next`, then arcs of those kinds.
static bool leads_everywhere(const Net *net, uint32_t start, const Neighbours *next,
                             unsigned kinds) {
    bool *places = NEW(bool, net->place_count), *transitions = NEW(bool, net->transition_count);
    Indices found = {0};
    VEC_PUSH(found, start);
    places[start] = true;
    size_t passed = 0;
    for (size_t head = 0; head < found.count; head++) {
        IndexSlice neighbours = neighbours_at(next, found.items[head]);
        VEC_EACH (t, neighbours) {
            const Transition *transition = &net->transitions[*t];
            for (uint32_t i = 0; !transitions[*t] && i < transition->first_arc[ARC_KINDS]; i++)
                if ((kinds >> transition->arcs[i].kind & 1) && !places[transition->arcs[i].place]) {
                    places[transition->arcs[i].place] = true;
                    VEC_PUSH(found, transition->arcs[i].place);
                }
            passed += !transitions[*t];
            transitions[*t] = true;
        }
    }
    bool everywhere = found.count == net->place_count && passed == net->transition_count;
    free(places);
    free(transitions);
    VEC_FREE(found);
    return everywhere;
}

static void settle_start_and_end(Soundness *soundness, const Net *net) {
    static const TokenRun ONE_BLACK = {.count = 1};
    Neighbours givers = neighbours_of_places(net, GIVING),
               takers = neighbours_of_places(net, TAKING);
    uint32_t source = only_end(net, &givers), sink = only_end(net, &takers);
    soundness->is_workflow = source != NO_INDEX && sink != NO_INDEX &&
                             leads_everywhere(net, source, &takers, GIVING) &&
                             leads_everywhere(net, sink, &givers, TAKING);
    soundness->assumed_final = !net->rules.has_final;
    Place *places = memory_copied(net->places, net->place_count, sizeof *places);
    bool empty = true;
    for (uint32_t p = 0; p < net->place_count; p++) {
        empty &= places[p].initial_count == 0 && !place_is_open(&places[p]);
        if (soundness->assumed_final)
            places[p].final_count = neighbours_at(&takers, p).count == 0;
    }
    soundness->assumed_source = empty && soundness->is_workflow ? source : NO_INDEX;
    if (soundness->assumed_source != NO_INDEX) {
        places[source].initial = &ONE_BLACK;
        places[source].initial_count = places[source].initial_runs = 1;
    }
    soundness->net = memory_copied(net, 1, sizeof *net);
    soundness->net->places = places;
    soundness->net->rules.has_final = true;
    neighbours_free(&givers);
    neighbours_free(&takers);
}

static Indices places_in_final(const Net *net) {
    Indices places = {0};
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].final_count > 0 && !place_is_open(&net->places[p]))
            VEC_PUSH(places, p);
    return places;
}

static void add_offender(Condition *condition, Space *space, uint32_t state) {
    condition->holds = ANSWER_NO;
    if (condition->count++ >= OFFENDERS_MAX)
        return;
    Trace route = trace_to(space, state);
    if (route.exists)
        VEC_PUSH(condition->routes, route);
}

// Finds the final states, and those that hold the final marking and more.
static void judge_ends(Soundness *soundness, Space *space, const Indices *in_final, Bits *final) {
    const Place *places = soundness->net->places;
    for (uint32_t state = 0; state < space->count; state++) {
        const Marking *marking = space_marking(space, state);
        bool covers = true;
        for (size_t i = 0; covers && i < in_final->count; i++)
            covers = marking->counts[in_final->items[i]] >= places[in_final->items[i]].final_count;
        if (covers && marking_is_final(marking))
            bits_add(final, state);
        else if (covers && in_final->count > 0)
            add_offender(&soundness->ends_cleanly, space, state);
    }
}

static void judge_routes(Soundness *soundness, Space *space, Bits *hopeful, bool hopeless) {
    for (size_t state = space->expanded; !hopeless && state < space->count; state++)
        bits_add(hopeful, state);
    if (!fixpoint_reaching(space, NULL, hopeful)) {
        soundness->can_end.holds = ANSWER_UNKNOWN;
        return;
    }
    VEC_EACH (state, space->dead)
        if (!bits_has(hopeful, *state)) {
            add_offender(&soundness->can_end, space, *state);
            bits_add(hopeful, *state);
        }
    for (uint32_t state = 0; state < space->count; state++)
        if (!bits_has(hopeful, state))
            add_offender(&soundness->can_end, space, state);
}

static void judge_firings(Soundness *soundness, const Bits *fired, bool complete) {
    soundness->all_fire = ANSWER_YES;
    for (uint32_t t = 0; t < soundness->net->transition_count; t++) {
        if (bits_has(fired, t))
            continue;
        soundness->all_fire = complete ? ANSWER_NO : ANSWER_UNKNOWN;
        if (complete)
            VEC_PUSH(soundness->never_fire, t);
    }
}

// If the net can end after gaining tokens, it can end with them left over; so one condition fails.
static void judge_growth(Soundness *soundness, const Search *search) {
    Cover cover = cover_find(search, false);
    for (uint32_t p = 0; p < search->net->place_count; p++)
        if (cover.most[p] == UNLIMITED)
            VEC_PUSH(soundness->unbounded, p);
    if (cover.unbounded)
        judge_firings(soundness, cover.fired, cover.complete);
    cover_free(&cover);
}

static bool invariants_forbid_ending(const Net *net) {
    InvariantBasis *basis = invariant_basis_new(net, BASIS_STEPS);
    if (!basis)
        return false;
    int64_t *initial = NEW(int64_t, net->place_count), *final = NEW(int64_t, net->place_count);
    for (uint32_t p = 0; p < net->place_count; p++) {
        initial[p] = net->places[p].initial_count;
        final[p] = net->places[p].final_count;
    }
    bool forbidden = !invariant_basis_agrees(basis, initial, final);
    free(initial);
    free(final);
    invariant_basis_free(basis);
    return forbidden;
}

static void judge_space(Soundness *soundness, Space *space, bool hopeless) {
    Indices in_final = places_in_final(soundness->net);
    bool exhaustive = space_is_complete(space), unbounded = soundness->unbounded.count > 0;
    soundness->markings = space->count;
    soundness->edges = space->edge_count;
    soundness->failure = space->failure;
    if (exhaustive)
        soundness->can_end.holds = soundness->ends_cleanly.holds = ANSWER_YES;
    Bits *final = bits_new(space->count);
    judge_ends(soundness, space, &in_final, final);
    judge_routes(soundness, space, final, hopeless);
    if (!unbounded)
        judge_firings(soundness, space->fired, exhaustive);
    if (unbounded && in_final.count > 0)
        soundness->sound = ANSWER_NO;
    free(final);
    VEC_FREE(in_final);
}

// Whether the final marking is dead, and no firing gets rid of a token for good. Then a net that
// can always end never has tokens to spare: the last of them would land on a final place that is
// full.
static bool ends_in_sinks(const Net *net) {
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        if (arc_count(transition, ARC_INPUT) == 0 || arc_count(transition, ARC_OUTPUT) == 0)
            return false;
        for (uint32_t i = 0; i < transition->first_arc[ARC_OUTPUT]; i++)
            if (net->places[transition->arcs[i].place].final_count > 0)
                return false;
    }
    return true;
}

static void condition_free(Condition *condition) {
    VEC_EACH (route, condition->routes)
        trace_free(route);
    VEC_FREE(condition->routes);
}

static void forget_judgement(Soundness *soundness) {
    condition_free(&soundness->can_end);
    condition_free(&soundness->ends_cleanly);
    soundness->can_end = soundness->ends_cleanly = (Condition){0};
    soundness->all_fire = ANSWER_UNKNOWN;
    soundness->never_fire.count = 0;
}

// Judges from the search along clusters, if that applies and ends. It is exact where the net can
// always end; otherwise only what it has seen is known.
static void judge_by_clusters(Soundness *soundness, Search search, unsigned forbidden) {
    Net *skeleton = forbidden & REDUCE_COLOURS ? NULL : skeleton_new(&search, KEEP_OPEN_ARCS);
    search.net = skeleton ? skeleton : search.net;
    Clusters *clusters = ends_in_sinks(search.net) ? clusters_new(search.net) : NULL;
    if (clusters) {
        search.chooser = clusters_chooser(clusters);
        search.effort = effort_at_most(search.effort, CLUSTER_MARKINGS_MAX);
        Space *space = space_explore(&search);
        if (space_is_complete(space))
            judge_space(soundness, space, false);
        space_free(space);
    }
    if (soundness->can_end.holds != ANSWER_YES) {
        if (soundness->ends_cleanly.holds == ANSWER_YES)
            soundness->ends_cleanly.holds = ANSWER_UNKNOWN;
        if (soundness->all_fire == ANSWER_NO)
            soundness->all_fire = ANSWER_UNKNOWN;
        soundness->never_fire.count = 0;
        // Its routes would lack their colours.
        if (skeleton)
            forget_judgement(soundness);
    }
    clusters_free(clusters);
    skeleton_free(skeleton);
}

static void judge_beyond_probe(Soundness *soundness, Space *space, unsigned forbidden) {
    if (cover_applies(&space->search))
        judge_growth(soundness, &space->search);
    bool unbounded = soundness->unbounded.count > 0;
    if (!unbounded && !(forbidden & REDUCE_STUBBORN) && !space->failure.failed)
        judge_by_clusters(soundness, space->search, forbidden);
    if (soundness->can_end.holds == ANSWER_YES)
        return;
    bool shown = soundness->can_end.holds == ANSWER_NO;
    bool hopeless = invariants_forbid_ending(soundness->net);
    space_grow_to(space, shown                   ? CLUSTER_MARKINGS_MAX
                         : unbounded || hopeless ? MARKINGS_FOR_EXAMPLES
                                                 : SIZE_MAX);
    // The whole graph says more, where it can be had.
    if (shown && !space_is_complete(space))
        return;
    if (!unbounded)
        forget_judgement(soundness);
    judge_space(soundness, space, hopeless);
}

Soundness soundness_judge(const Search *search, unsigned forbidden) {
    Soundness soundness = {0};
    settle_start_and_end(&soundness, search->net);
    Space *space = space_new(&(Search){soundness.net, search->store, VIEW_ORDERS, search->effort,
                                       .keep_routes = true, .keep_edges = true});
    space_grow_to(space, forbidden & REDUCE_AT_WILL ? 0 : PROBE_MARKINGS);
    if (space_is_complete(space))
        judge_space(&soundness, space, false);
    else
        judge_beyond_probe(&soundness, space, forbidden);
    soundness.complete = space_is_complete(space);
    if (soundness.sound == ANSWER_UNKNOWN)
        soundness.sound = answer_and(
            answer_and(soundness.can_end.holds, soundness.ends_cleanly.holds), soundness.all_fire);
    if (soundness.sound == ANSWER_UNKNOWN)
        soundness.reason = soundness.unbounded.count > 0
                               ? "some places grow without limit, and may be emptied again"
                               : stop_reason(space->stop ? space->stop : STOP_CANCELLED);
    space_free(space);
    return soundness;
}

void soundness_free(Soundness *soundness) {
    condition_free(&soundness->can_end);
    condition_free(&soundness->ends_cleanly);
    VEC_FREE(soundness->never_fire);
    VEC_FREE(soundness->unbounded);
    free((Place *)soundness->net->places);
    free(soundness->net);
}
