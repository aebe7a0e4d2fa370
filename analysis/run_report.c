#include "analysis/run_report.h"

#include "engine/net/enabling.h"

#include "engine/net/track.h"

typedef struct {
    RunReport *report;
    size_t searching, looping, waiting, not_final;
    Rat followed_to;
} RunTally;

static bool is_settled(const Lasso *lasso) {
    return lasso->kind != LASSO_SEARCHING || (rat_valid(lasso->halted_at) && !lasso->halted_final);
}

static bool needs_following(const Lasso *lasso, bool past_halts) {
    return lasso->kind == LASSO_SEARCHING && (past_halts || !rat_valid(lasso->halted_at));
}

// An instant also moves all that is due, which its steps do not count.
static int64_t step_weight(const Track *track) {
    enum { DUES_A_STEP = 256 };
    return 1 + (int64_t)(track_frontier(track)->state.dues.count / DUES_A_STEP);
}

// In slices, so that a subnet that never repeats leaves effort for the rest, and so that the fed
// tokens that pile up in a subnet that has halted are not followed for nothing.
static void follow(Run *run, int64_t steps, bool past_halts) {
    enum { FIRST_SLICE = 1024, LARGEST_SLICE = 1 << 22 };
    size_t count = run_subnets(run)->count;
    bool unsettled = true;
    for (int64_t slice = FIRST_SLICE; unsettled && steps > 0;
         slice = MIN_OF(2 * slice, LARGEST_SLICE)) {
        unsettled = false;
        for (size_t subnet = 0; subnet < count && (steps > 0 || slice == FIRST_SLICE); subnet++) {
            Track *track = run_track(run, subnet);
            const Lasso *lasso = track_lasso(track);
            if (!needs_following(lasso, past_halts))
                continue;
            int64_t weight = step_weight(track), allowed = MAX_OF(slice / weight, FIRST_SLICE);
            Budget budget = {.steps_left = allowed};
            track_search(track, RAT_INVALID, &budget);
            steps -= weight * (allowed - budget.steps_left);
            unsettled |= needs_following(lasso, past_halts);
        }
    }
}

static bool some_subnet_loops(Run *run) {
    for (size_t subnet = 0; subnet < run_subnets(run)->count; subnet++) {
        Track *track = run_track(run, subnet);
        const Lasso *lasso = track_lasso(track);
        if (lasso->kind == LASSO_LOOPS && !rat_valid(lasso->halted_at) &&
            !track_loop(track)->silent)
            return true;
    }
    return false;
}

static void add_period(RunReport *report, Rat period, bool first) {
    mpz_ptr num = mpq_numref(report->period), den = mpq_denref(report->period);
    if (first) {
        mpq_set_si(report->period, period.num, (unsigned long)period.den);
        return;
    }
    mpz_lcm_ui(num, num, (unsigned long)period.num);
    mpz_gcd_ui(den, den, (unsigned long)period.den);
}

static void tally_stop(RunTally *tally, const Subnet *subnet, Rat at, const Marking *marking) {
    tally->report->at = rat_max(tally->report->at, at);
    tally->report->lead_in = rat_max(tally->report->lead_in, at);
    tally->not_final += !marking_is_final(marking);
    marking_add_subnet(&tally->report->marking, marking, subnet->places);
}

static void tally_loop(RunTally *tally, const Subnet *subnet, const Lasso *lasso,
                       const RunLoop *loop) {
    RunReport *report = tally->report;
    if (!loop->silent)
        add_period(report, rat_div(lasso->period, rat_int(loop->rounds)), tally->looping++ == 0);
    report->lead_in = rat_max(report->lead_in, loop->lead_in);
    for (uint32_t t = 0; t < subnet->net->transition_count; t++)
        report->loop_firings[subnet->transitions[t]] = loop->firings[t] / loop->rounds;
    for (uint32_t p = 0; p < subnet->net->place_count; p++)
        report->grows[subnet->places[p]] = lasso->growth[p] > 0;
}

static void tally_subnet(RunTally *tally, const Subnet *subnet, Track *track) {
    RunReport *report = tally->report;
    const Lasso *lasso = track_lasso(track);
    bool halted = rat_valid(lasso->halted_at),
         known = is_settled(lasso) && lasso->kind != LASSO_FAILED;
    if (lasso->kind == LASSO_LOOPS && tally->report->runs_forever) {
        tally_loop(tally, subnet, lasso, track_loop(track));
    } else if (halted) {
        tally_stop(tally, subnet, lasso->halted_at, &lasso->halted_marking);
        known |= !binding_awaits_outside(&(Binder){.net = subnet->net, .store = track_store(track)},
                                         &lasso->halted_marking);
    } else if (lasso->kind == LASSO_LOOPS || lasso->kind == LASSO_STOPS) {
        tally->waiting++;
        tally_stop(tally, subnet, lasso->idle_since, &track_frontier(track)->state.present);
    } else if (lasso->kind == LASSO_SEARCHING) {
        Rat now = track_frontier(track)->state.now;
        tally->followed_to = tally->searching++ == 0 ? now : rat_min(tally->followed_to, now);
    } else if (!report->fault.failed) {
        report->fault = *track_fault(track);
        tally->followed_to = track_frontier(track)->state.now;
    }
    for (uint32_t t = 0; t < subnet->net->transition_count; t++) {
        TransitionFate *fate = &report->transitions[subnet->transitions[t]];
        if (!lasso->has_fired[t])
            *fate = known ? TRANSITION_NEVER_FIRES : TRANSITION_UNDECIDED;
        else if (report->loop_firings[subnet->transitions[t]] > 0)
            *fate = TRANSITION_RECURS;
        else
            *fate = known ? TRANSITION_STARVES : TRANSITION_FIRES;
    }
}

static RunFate decide_fate(const RunTally *tally) {
    if (tally->report->fault.failed)
        return RUN_FAILED;
    if (tally->searching > 0)
        return RUN_UNKNOWN;
    if (tally->looping > 0)
        return RUN_LOOPS;
    return tally->not_final == 0 ? RUN_ENDED : tally->waiting > 0 ? RUN_WAITING : RUN_STUCK;
}

RunReport run_report(Run *run, int64_t steps) {
    enum { HALTED_SHARE = 16 };
    const Net *net = run_net(run);
    RunReport report = {.net = net,
                        .at = RAT_ZERO,
                        .lead_in = RAT_ZERO,
                        .marking = marking_empty(net),
                        .transitions = NEW(TransitionFate, net->transition_count),
                        .loop_firings = NEW(int64_t, net->transition_count),
                        .grows = NEW(bool, net->place_count)};
    mpq_init(report.period);
    follow(run, steps, false);
    report.runs_forever = some_subnet_loops(run);
    // While one subnet goes on, what is fed to another that has halted is part of the loop.
    if (report.runs_forever)
        follow(run, steps / HALTED_SHARE, true);
    RunTally tally = {.report = &report};
    for (size_t subnet = 0; subnet < run_subnets(run)->count; subnet++)
        tally_subnet(&tally, &run_subnets(run)->items[subnet], run_track(run, subnet));
    report.fate = decide_fate(&tally);
    if (report.fate == RUN_UNKNOWN || report.fate == RUN_FAILED)
        report.at = tally.followed_to;
    // To starve is to fall silent while the music goes on.
    for (uint32_t t = 0; !report.runs_forever && t < net->transition_count; t++)
        if (report.transitions[t] == TRANSITION_STARVES)
            report.transitions[t] = TRANSITION_FIRES;
    return report;
}

void run_report_free(RunReport *report) {
    marking_free(&report->marking);
    mpq_clear(report->period);
    free(report->transitions);
    free(report->loop_firings);
    free(report->grows);
}
