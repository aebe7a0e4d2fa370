// The report on a fed net under `played`, from its joint with whatever feeds it.
#include "analysis/joint/explorer.h"
#include "analysis/methods.h"
#include "analysis/report/steps.h"
#include "analysis/space/counter_abstraction.h"

static void forget_bounds(PlaceFacts *facts) {
    facts->exact = facts->most_exact = false;
    facts->unbounded = ANSWER_UNKNOWN;
}

static void note_bounds(SpaceReport *report, Space *space, bool all) {
    const Net *net = space->search.net;
    report_bounds(report, space);
    VEC_EACH (overflow, space->overflows)
        forget_bounds(&report->places[overflow->place]);
    // The search ends where the net does, and the feed goes on.
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!all || (space->dead.count > 0 && place_is_open(&net->places[p]) &&
                     report->places[p].most < net->places[p].capacity))
            forget_bounds(&report->places[p]);
    if (space->overflows.count == 0 || !space_is_complete(space))
        return;
    Bits *growing = abstraction_unbounded(space);
    for (uint32_t p = 0; p < net->place_count; p++)
        if (bits_has(growing, p)) {
            report->places[p].unbounded = ANSWER_YES;
            report->infinite = true;
        }
    free(growing);
}

// Whatever the net cannot do with any feed, it cannot do with its own.
static void take_limits_for_any_feed(SpaceReport *report, const ReportOptions *options) {
    const Net *net = options->search.net;
    ReportOptions open = *options;
    open.search.feeds_open = true;
    SpaceReport any = report_whole(&open);
    if (any.can_die == ANSWER_NO && !feed_can_block(net))
        report->can_die = ANSWER_NO;
    for (uint32_t t = 0; t < net->transition_count; t++)
        if (any.transitions[t].fires == ANSWER_NO)
            report->transitions[t].fires = report->transitions[t].live = ANSWER_NO;
    for (uint32_t p = 0; p < net->place_count; p++) {
        PlaceFacts *facts = &report->places[p];
        if (any.places[p].unbounded == ANSWER_NO)
            facts->unbounded = ANSWER_NO;
        facts->most_exact |= any.places[p].most_exact && any.places[p].most == facts->most;
        facts->exact |=
            facts->most_exact && any.places[p].exact && any.places[p].least == facts->least;
    }
    report_free(&any);
}

static const char *reason_for_gaps(Space *space) {
    if (space->sampled_since)
        return space->sampled_since;
    if (space_is_complete(space))
        return "some places fill further than they were counted";
    return space_joint(space)->repeat.kind == REPEAT_UNKNOWN && space->stop != STOP_CANCELLED
               ? "a feed does not repeat"
               : stop_reason(space->stop);
}

SpaceReport report_fed(const ReportOptions *options) {
    enum { UNFOLDED_STATES = 2000 }; // they never run out, and the first tell most
    const Net *net = options->search.net;
    Search search = options->search;
    search.keep_edges = true;
    SpaceReport report = report_blank(net);
    Space *space = space_new(&search);
    const Joint *joint = space_joint(space);
    if (space_grow_to(space, UNFOLDED_STATES) && joint->repeat.kind != REPEAT_UNKNOWN)
        space_grow_to(space, SIZE_MAX);
    bool all = space_is_complete(space) && !space->sampled_since;
    report.complete = all && !space->abstracted;
    report.reason = report.complete ? NULL : reason_for_gaps(space);
    report.failure = space->failure;
    mpz_set_ui(report.markings, space->count);
    mpz_set_ui(report.edges, space->edge_count);
    note_bounds(&report, space, all);
    if (report.infinite)
        report.reason = "some places grow without limit";
    if (!options->only_count)
        report_behaviour(&report, space);
    // A lead-in that is longer than it need be would hide a return to the start.
    if (space->dead.count == 0 && report.reversible == ANSWER_NO && joint->repeat.lead_in.num > 0)
        report.reversible = ANSWER_UNKNOWN;
    if (!all && !options->only_count)
        take_limits_for_any_feed(&report, options);
    space_free(space);
    return report;
}
