#include "analysis/joint/joint.h"
#include "analysis/methods.h"
#include "analysis/report/steps.h"
#include "analysis/space/counter_abstraction.h"
#include "analysis/space/coverability.h"

static void note_firings(SpaceReport *report, const Net *net, const Bits *fired, bool real,
                         bool all) {
    for (uint32_t t = 0; t < net->transition_count; t++) {
        TransitionFacts *facts = &report->transitions[t];
        if (bits_has(fired, t) && real)
            facts->fires = ANSWER_YES;
        else if (!bits_has(fired, t) && all)
            facts->fires = facts->live = ANSWER_NO;
    }
}

// `real`: whatever happens in the space can happen. `all`: whatever can happen happens in it.
void report_behaviour(SpaceReport *report, Space *space) {
    const Net *net = space->search.net;
    bool real = !space->inexact, all = space_is_complete(space) && !space->sampled_since;
    note_firings(report, net, space->fired, real, all);
    if (space->dead.count == 0 && all)
        report->can_die = ANSWER_NO;
    if (space->dead.count > 0 && real)
        report_note_deadlock(report, net, space->dead.items[0] == 0);
    if (real && all)
        report_cycles(report, space);
    else if (all)
        report_liveness_at_worst(report, space);
}

static void note_cover(SpaceReport *report, const Search *search, bool thorough) {
    Cover cover = cover_find(search, thorough);
    report->infinite = cover.unbounded;
    if (cover.unbounded) {
        report->can_cycle = ANSWER_YES;
        note_firings(report, search->net, cover.fired, true, cover.complete);
    }
    for (uint32_t p = 0; cover.unbounded && p < search->net->place_count; p++) {
        PlaceFacts *facts = &report->places[p];
        if (cover.most[p] == UNLIMITED || cover.complete)
            facts->unbounded = answer_of(cover.most[p] == UNLIMITED);
        if (cover.most[p] != UNLIMITED)
            facts->most = MAX_OF(facts->most, cover.most[p]);
        facts->most_exact = facts->unbounded == ANSWER_NO;
        facts->exact = facts->most_exact && facts->least == 0;
    }
    cover_free(&cover);
}

// The places without a ceiling are bounded, by no more than the abstracted space shows.
static void note_abstracted_bounds(SpaceReport *report, Space *space) {
    const Net *net = space->search.net;
    SpaceReport own = report_blank(net);
    report_bounds(&own, space);
    Bits *growing = space->inexact ? bits_new(net->place_count) : abstraction_unbounded(space);
    for (uint32_t p = 0; p < net->place_count; p++) {
        PlaceFacts *facts = &report->places[p];
        if (bits_has(growing, p)) {
            facts->unbounded = ANSWER_YES;
            report->infinite = true;
        } else if (space->search.ceilings[p] == 0 && own.places[p].exact) {
            facts->unbounded = ANSWER_NO;
            if (!space->inexact)
                *facts = own.places[p];
            facts->most_exact |= facts->most == own.places[p].most;
            facts->exact |= facts->most_exact && facts->least == own.places[p].least;
        }
    }
    free(growing);
    report_free(&own);
}

static void note_abstracted(SpaceReport *report, const ReportOptions *options, Space *probe) {
    int64_t *ceilings = abstraction_ceilings(probe, NULL);
    if (!ceilings)
        return;
    Search search = probe->search;
    search.ceilings = ceilings;
    search.keep_edges = true;
    search.effort = effort_at_most(search.effort, ABSTRACT_MARKINGS_MAX);
    Space *space = space_explore(&search);
    if (space_is_complete(space))
        note_abstracted_bounds(report, space);
    if (!options->only_count)
        report_behaviour(report, space);
    space_free(space);
    free(ceilings);
}

static void look_for_growth(SpaceReport *report, const ReportOptions *options, Space *probe) {
    report_bounds(report, probe);
    if (cover_applies(&probe->search)) {
        note_cover(report, &probe->search, false);
        if (!report->infinite)
            return;
    }
    if (!(options->forbidden & REDUCE_COUNTERS))
        note_abstracted(report, options, probe);
}

static void note_lasso(SpaceReport *report, Space *space) {
    if (space->edge_count + space->dead.count != space->count)
        return;
    Edges last = space_edges(space, (uint32_t)space->count - 1);
    report->lead_in = space->dead.count > 0 ? space->count - 1 : last.items->target;
    report->period = space->count - report->lead_in;
}

static const char *reason_for_stop(const SpaceReport *report, const Space *space) {
    const Net *net = space->search.net;
    if (report->infinite)
        return "some places grow without limit";
    if (space->search.view != VIEW_ORDERS || space->stop > STOP_MEMORY)
        return stop_reason(space->stop);
    bool *rigid = cover_rigid_places(net), blind = false;
    for (uint32_t p = 0; p < net->place_count; p++)
        blind |= rigid[p] && net->places[p].capacity == NO_CAPACITY &&
                 report->places[p].most > net->places[p].initial_count + 1;
    free(rigid);
    return blind ? "the search reached its limit, and growth cannot be proved in a place with an "
                   "inhibitor or reset arc"
                 : stop_reason(space->stop);
}

SpaceReport report_whole(const ReportOptions *options) {
    if (search_is_joint(&options->search))
        return report_fed(options);
    Search search = options->search;
    search.keep_edges = !options->only_count;
    SpaceReport report = report_blank(search.net);
    Space *space = space_new(&search);
    space_grow_to(space, PROBE_MARKINGS);
    SpaceReport uncoloured =
        space_is_complete(space) ? report_blank(search.net) : report_uncoloured(options, space);
    if (!space_is_complete(space) && space->stop < STOP_MEMORY && !uncoloured.infinite)
        look_for_growth(&report, options, space);
    report.infinite |= uncoloured.infinite;
    if (!report.infinite)
        space_grow_to(space, SIZE_MAX);
    if (!report.infinite && space->stop == STOP_MEMORY && cover_applies(&search))
        note_cover(&report, &search, true);
    report.complete = space_is_complete(space);
    mpz_set_ui(report.markings, space->count);
    mpz_set_ui(report.edges, space->edge_count);
    if (!options->only_count && !report.infinite)
        report_bounds(&report, space);
    if (!options->only_count)
        report_behaviour(&report, space);
    if (report.complete && search.view == VIEW_PLAYED)
        note_lasso(&report, space);
    if (!report.complete) {
        report_take_uncoloured(&report, &uncoloured, search.net);
        report.reason = reason_for_stop(&report, space);
    }
    report_free(&uncoloured);
    report.failure = space->failure;
    space_free(space);
    return report;
}
