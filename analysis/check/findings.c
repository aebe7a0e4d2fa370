#include "analysis/check/findings.h"

#include "analysis/failing.h"
#include "analysis/handover/fingerprint.h"
#include "analysis/space/effects.h"

// The whole report on a piece of music is read between edits, so unless a limit or --under says
// otherwise, it gives a fact a few milliseconds and a verdict about a second. A silent piece's
// facts get a few seconds.
enum {
    FACT_MEGABYTES = 400,
    BRIEF_PLAYED_MEGABYTES = 200, // a state holds all that is under way, so it can be large
    SILENT_FACT_STATES = 50000,
    FACT_MARKINGS = 2000,
    PACKED_FACT_MARKINGS = 50000,
    VERDICT_MARKINGS = 300000,
    GLANCE_MARKINGS = 10000,
    FAILURE_MARKINGS = 5000,
    LARGE_NODES = 10000,
    BRIEF_RUN_STEPS = 2 * RUN_GLANCE_STEPS,
    RANDOM_RUN_STEPS = RUN_GLANCE_STEPS / 2, // it seldom loops, and is followed on if it may stop
    BRIEF_INVARIANT_STEPS = 2000000,
};

// Colours may be meant for a voice that is yet to be written.
static bool may_be_music(const Piece *piece) {
    bool coloured = false;
    VEC_EACH (net, piece->nets)
        coloured |= (*net)->coloured && (*net)->transition_count > 0;
    return coloured || piece_makes_sound(piece);
}

static bool is_default_report(const CheckRequest *request) {
    return request_is_whole(request) && !request->piece->is_model && !request->limits_given &&
           !request->view_given;
}

static bool is_brief(const CheckRequest *request) {
    return is_default_report(request) && may_be_music(request->piece);
}

// A state costs in proportion to its net, so past LARGE_NODES the same time buys fewer.
static size_t affordable_states(const Net *net, size_t states) {
    size_t nodes = (size_t)net->place_count + net->transition_count;
    return states * LARGE_NODES / MAX_OF(nodes, LARGE_NODES);
}

Search findings_search(const Findings *findings, View view, bool for_fact) {
    Search search = {findings->net, findings->store, view, .effort = findings->request->effort,
                     .playing = findings->performance};
    if (for_fact && is_default_report(findings->request)) {
        search.effort.bytes = MIN_OF(search.effort.bytes, (size_t)FACT_MEGABYTES << 20);
        if (view == VIEW_PLAYED)
            search.effort =
                effort_at_most(search.effort, affordable_states(search.net, SILENT_FACT_STATES));
    }
    if (!is_brief(findings->request))
        return search;
    if (view == VIEW_PLAYED)
        search.effort.bytes = MIN_OF(search.effort.bytes, (size_t)BRIEF_PLAYED_MEGABYTES << 20);
    bool packed = view == VIEW_ORDERS && net_is_plain(findings->net);
    size_t markings = !for_fact ? VERDICT_MARKINGS : packed ? PACKED_FACT_MARKINGS : FACT_MARKINGS;
    search.effort = effort_at_most(search.effort, affordable_states(search.net, markings));
    return search;
}

static Verdict ask(const Findings *findings, View view, const Formula *formula, bool for_fact) {
    return decide(&(Question){findings_search(findings, view, for_fact), formula,
                              .forbidden = findings->request->forbidden,
                              .measure = request_measure(findings->request, findings->net)});
}

static void explore_view(Findings *findings, View view) {
    const CheckRequest *request = findings->request;
    findings->views[view].explored = true;
    findings->views[view].space = report_on_net(&(ReportOptions){
        findings_search(findings, view, true), !request_is_whole(request), request->forbidden});
}

static void follow_run(Findings *findings, Run *run, int64_t steps) {
    if (findings->has_run && findings->run.fate != RUN_UNKNOWN)
        return;
    if (findings->has_run)
        run_report_free(&findings->run);
    findings->run = run_report(run, steps);
    findings->has_run = true;
}

// What the run shows about getting stuck under `played`. It can prove growth harmless.
static Answer stuck_by_run(const Findings *findings) {
    const RunReport *run = &findings->run;
    if (!findings->has_run)
        return ANSWER_UNKNOWN;
    if (run->fate == RUN_STUCK)
        return ANSWER_YES;
    bool only_performance =
        findings->net->rules.conflict != CONFLICT_RANDOM && !net_has_open_place(findings->net);
    return only_performance &&
                   (run->runs_forever || run->fate == RUN_LOOPS || run->fate == RUN_ENDED)
               ? ANSWER_NO
               : ANSWER_UNKNOWN;
}

static bool cannot_die(const ViewFindings *view) {
    return view->explored && view->space.can_die == ANSWER_NO;
}

// A search that has met a failure is made again for its trace.
static void seek_failure(Findings *findings, const Failure *met) {
    const ViewFindings *played = &findings->views[VIEW_PLAYED];
    bool is_there = failure_is_fault(met, findings->net);
    if (findings->failing.answer == ANSWER_YES || (played->explored && played->space.complete) ||
        (findings->has_run && findings->run.fate == RUN_FAILED) ||
        !(is_there || net_has_other_performances(findings->net)))
        return;
    Search search = findings_search(findings, VIEW_PLAYED, false);
    if (!is_there && !findings->request->limits_given)
        search.effort =
            effort_at_most(search.effort, affordable_states(search.net, FAILURE_MARKINGS));
    findings->failing = find_failing_expression(&search);
}

static void judge_played(Findings *findings, Run *run) {
    ViewFindings *played = &findings->views[VIEW_PLAYED];
    played->judged = true;
    if (stuck_by_run(findings) == ANSWER_NO || cannot_die(played))
        played->deadlock.answer = ANSWER_NO;
    else
        played->deadlock = ask(findings, VIEW_PLAYED, &CAN_GET_STUCK, false);
    bool may_stop = played->deadlock.answer != ANSWER_NO ||
                    (findings->net->rules.has_final && !cannot_die(played));
    bool worth_following =
        request_is_whole(findings->request)
            ? may_stop
            : played->deadlock.answer == ANSWER_UNKNOWN && findings->request->effort.markings == 0;
    if (findings->has_run && worth_following && !findings->run.runs_forever &&
        !effort_cancelled(&findings->request->effort))
        follow_run(findings, run, RUN_FULL_STEPS);
    // A plain search that found nothing has seen every state.
    bool saw_all = played->deadlock.answer == ANSWER_NO && played->deadlock.markings > 0 &&
                   played->deadlock.used == 0 && !net_is_fed(findings->net);
    if (!saw_all)
        seek_failure(findings, played->explored && played->space.failure.failed
                                   ? &played->space.failure
                                   : &played->deadlock.failure);
    Answer by_run = stuck_by_run(findings);
    if (by_run != ANSWER_UNKNOWN && played->deadlock.answer != ANSWER_YES)
        played->deadlock = (Verdict){.answer = by_run, .used = played->deadlock.used};
    else if (played->deadlock.answer == ANSWER_NO && findings->failing.answer == ANSWER_YES)
        played->deadlock =
            (Verdict){.reason = stop_reason(STOP_FAILED), .failure = findings->failing.failure};
}

// Before a long exploration, so that Ctrl-C finds a verdict waiting.
static void glance_at_orders(Findings *findings) {
    Search search = findings_search(findings, VIEW_ORDERS, true);
    search.effort = effort_at_most(search.effort, GLANCE_MARKINGS);
    findings->views[VIEW_ORDERS].deadlock =
        decide(&(Question){search, &CAN_BE_DEAD, .forbidden = findings->request->forbidden});
}

static void seek_deadlock(Findings *findings) {
    ViewFindings *orders = &findings->views[VIEW_ORDERS];
    bool whole = request_is_whole(findings->request), affordable = whole && orders->space.complete;
    if (orders->deadlock.answer != ANSWER_UNKNOWN && !affordable)
        return;
    // Where every marking could be listed, the route is to be a shortest one.
    unsigned roundabout =
        affordable ? REDUCE_WALKS | REDUCE_STRUCTURE | REDUCE_BOUNDARIES | REDUCE_SWEEP : 0;
    Verdict verdict =
        decide(&(Question){findings_search(findings, VIEW_ORDERS, whole), &CAN_BE_DEAD,
                           .forbidden = findings->request->forbidden | roundabout,
                           .measure = request_measure(findings->request, findings->net)});
    if (verdict.answer == ANSWER_UNKNOWN && orders->deadlock.answer != ANSWER_UNKNOWN)
        return;
    verdict_free(&orders->deadlock);
    orders->deadlock = verdict;
}

static void judge_orders(Findings *findings) {
    ViewFindings *orders = &findings->views[VIEW_ORDERS];
    bool whole = request_is_whole(findings->request);
    orders->judged = true;
    if (cannot_die(orders))
        orders->deadlock = (Verdict){.answer = ANSWER_NO};
    else
        seek_deadlock(findings);
    if (whole && findings->net->rules.has_final && orders->deadlock.answer == ANSWER_YES)
        findings->stuck_in_some_order = ask(findings, VIEW_ORDERS, &CAN_GET_STUCK, true);
}

static void judge_soundness(Findings *findings) {
    Search search = findings_search(findings, VIEW_ORDERS, !findings->request->sound);
    findings->soundness = soundness_judge(&search, findings->request->forbidden);
    findings->has_soundness = true;
}

static void find_invariants(Findings *findings) {
    InvariantLimits limits = DEFAULT_INVARIANT_LIMITS;
    if (is_brief(findings->request))
        limits.steps = BRIEF_INVARIANT_STEPS;
    for (InvariantKind kind = P_INVARIANTS; kind <= T_INVARIANTS; kind++)
        findings->invariants[kind] = invariants_minimal(findings->net, kind, limits);
    findings->has_invariants = true;
}

static void gather_whole_report(Findings *findings, Run *run) {
    const CheckRequest *request = findings->request;
    if (run) {
        bool random = findings->net->rules.conflict == CONFLICT_RANDOM;
        follow_run(findings, run,
                   random              ? RANDOM_RUN_STEPS / (request->summary ? 4 : 1)
                   : is_brief(request) ? BRIEF_RUN_STEPS
                                       : RUN_FULL_STEPS);
    }
    if (request->summary) {
        judge_played(findings, run);
        return;
    }
    if (run || request->view == VIEW_PLAYED) {
        explore_view(findings, VIEW_PLAYED);
        judge_played(findings, run);
    }
    if (!is_default_report(request))
        glance_at_orders(findings);
    explore_view(findings, VIEW_ORDERS);
    judge_orders(findings);
    for (View view = VIEW_PLAYED; view <= VIEW_ORDERS; view++)
        if (findings->views[view].deadlock.answer == ANSWER_YES &&
            findings->views[view].deadlock.trace.exists)
            report_note_deadlock(&findings->views[view].space, findings->net,
                                 findings->views[view].deadlock.trace.steps.count == 0);
    find_invariants(findings);
    if (findings->net->rules.has_final)
        judge_soundness(findings);
}

static void gather_answers(Findings *findings, Run *run) {
    const CheckRequest *request = findings->request;
    if (request->count)
        explore_view(findings, request->view);
    if (request->deadlock && request->view == VIEW_ORDERS)
        judge_orders(findings);
    if (request->deadlock && request->view == VIEW_PLAYED) {
        if (run)
            follow_run(findings, run, RUN_GLANCE_STEPS);
        judge_played(findings, run);
    }
    if (request->sound)
        judge_soundness(findings);
}

static void judge_property(Findings *findings, const Property *property) {
    Question question = {findings_search(findings, property->view, false), property->formula,
                         property->dead_states_end, .forbidden = findings->request->forbidden,
                         .measure = request_measure(findings->request, findings->net)};
    // A kept rule holds by construction. The full report still looks, in case that is at fault.
    Verdict verdict =
        property->kept && findings->request->summary ? (Verdict){0} : decide(&question);
    if (property->kept && verdict.answer == ANSWER_UNKNOWN && !verdict.failure.failed)
        verdict = (Verdict){.answer = ANSWER_YES, .markings = verdict.markings};
    VEC_PUSH(findings->properties, (PropertyFindings){property, verdict});
}

Findings findings_gather(const CheckRequest *request, uint32_t net, Performance *performance) {
    Run *run = performance ? performance_run(performance, net) : NULL;
    Findings findings = {.request = request,
                         .performance = performance,
                         .net = request->piece->nets.items[net],
                         .store = store_new(request->piece->store)};
    VEC_EACH (property, request->properties)
        if (property->net == net)
            judge_property(&findings, property);
    if (request_is_whole(request))
        gather_whole_report(&findings, run);
    else
        gather_answers(&findings, run);
    if (request->odds)
        findings.odds = odds_of(request->piece, net, &request->effort);
    VEC_EACH (found, findings.properties)
        if (found->property->view == VIEW_PLAYED &&
            failure_is_fault(&found->verdict.failure, findings.net))
            seek_failure(&findings, &found->verdict.failure);
    return findings;
}

void findings_free(Findings *findings) {
    if (findings->has_run)
        run_report_free(&findings->run);
    for (size_t i = 0; i < COUNT_OF(findings->views); i++) {
        if (findings->views[i].explored)
            report_free(&findings->views[i].space);
        verdict_free(&findings->views[i].deadlock);
    }
    for (size_t i = 0; findings->has_invariants && i < COUNT_OF(findings->invariants); i++)
        invariants_free(&findings->invariants[i]);
    if (findings->has_soundness)
        soundness_free(&findings->soundness);
    odds_free(&findings->odds);
    verdict_free(&findings->stuck_in_some_order);
    verdict_free(&findings->failing);
    VEC_EACH (property, findings->properties)
        verdict_free(&property->verdict);
    VEC_FREE(findings->properties);
    store_free(findings->store);
}

const Verdict *findings_stuck_in_some_order(const Findings *findings) {
    const Verdict *dead = &findings->views[VIEW_ORDERS].deadlock;
    return findings->net->rules.has_final && dead->answer == ANSWER_YES
               ? &findings->stuck_in_some_order
               : dead;
}

TransitionFate findings_fate(const Findings *findings, uint32_t transition) {
    TransitionFate fate = findings->run.transitions[transition];
    const ViewFindings *played = &findings->views[VIEW_PLAYED];
    bool never = played->explored && played->space.transitions[transition].fires == ANSWER_NO;
    return fate == TRANSITION_UNDECIDED && never ? TRANSITION_NEVER_FIRES : fate;
}

Answer findings_runs_forever(const Findings *findings) {
    const RunReport *run = &findings->run;
    if (run->fate != RUN_UNKNOWN)
        return answer_of(run->fate == RUN_LOOPS);
    const ViewFindings *played = &findings->views[VIEW_PLAYED];
    bool undying = cannot_die(played) ||
                   (played->deadlock.answer == ANSWER_NO && !findings->net->rules.has_final);
    return run->runs_forever || (undying && !net_has_open_place(findings->net)) ? ANSWER_YES
                                                                                : ANSWER_UNKNOWN;
}

CheckStatus status_together(CheckStatus a, CheckStatus b) {
    static const int GRAVITY[] = {
        [CHECK_FINE] = 0, [CHECK_UNKNOWN] = 1, [CHECK_FAULT] = 2, [CHECK_BAD_INPUT] = 3};
    return GRAVITY[a] > GRAVITY[b] ? a : b;
}

CheckStatus findings_status(const Findings *findings) {
    const CheckRequest *request = findings->request;
    const ViewFindings *played = &findings->views[VIEW_PLAYED],
                       *asked = &findings->views[request->view];
    if (findings->has_run && findings->run.fate == RUN_FAILED)
        return CHECK_BAD_INPUT;
    Answer well = ANSWER_YES;
    if (played->judged)
        well = answer_not(played->deadlock.answer);
    if (request->deadlock)
        well = answer_not(asked->deadlock.answer);
    if (request->count && !asked->space.complete && !asked->space.infinite)
        well = answer_and(well, ANSWER_UNKNOWN);
    if (request->odds)
        well = answer_and(well, odds_are_safe(&findings->odds));
    if (request->sound)
        well = answer_and(well, findings->soundness.sound);
    for (size_t i = 0; i < findings->properties.count; i++)
        well = answer_and(well, findings->properties.items[i].verdict.answer);
    if (findings->failing.answer == ANSWER_YES)
        well = ANSWER_NO;
    return well == ANSWER_YES ? CHECK_FINE : well == ANSWER_NO ? CHECK_FAULT : CHECK_UNKNOWN;
}
