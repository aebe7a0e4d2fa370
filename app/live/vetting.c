#include "app/live/vetting.h"

#include "analysis/decide.h"
#include "analysis/words/preflight.h"
#include "analysis/words/run_text.h"
#include "analysis/words/trace_text.h"
#include "app/live/transport.h"
#include "app/terminal.h"

// A glance fits between a keystroke and its sound. A thorough look shares the machine with the
// music.
enum {
    GLANCE_MARKINGS = 2000,
    GLANCE_STEPS = 20000,
    THOROUGH_BYTES = 256 << 20,
    THOROUGH_SLICES = 20,
    END_WARNING_CYCLES = 4,
    TRIAL_SLICES = 8 // of a cycle, each on the budget that a voice has when it plays
};

bool edit_plays(const Edition *edition, Performance *trial, Rat at) {
    const Piece *piece = edition->source.piece;
    Failure failure = {0};
    for (size_t net = 0; net < piece->nets.count; net++)
        for (size_t subnet = 0; subnet < run_subnets(performance_run(trial, net))->count; subnet++)
            if (!failure.failed)
                subnet_catch_up(performance_run(trial, net), subnet, at, &failure);
    for (size_t voice = 0; !failure.failed && voice < piece->voices.count; voice++) {
        // The first query pays for catching up with a net that the voice reads at another speed.
        Budget budget = {.steps_left = QUERY_STEPS_MAX};
        performance_onsets(trial, voice, first_moment(at), &budget);
        for (int slice = 0; slice < TRIAL_SLICES && !budget.failure.failed; slice++) {
            Span span = {rat_add(at, rat_make(slice, TRIAL_SLICES)),
                         rat_add(at, rat_make(slice + 1, TRIAL_SLICES))};
            budget.steps_left = LIVE_STEPS_MAX;
            performance_onsets(trial, voice, span, &budget);
        }
        failure = budget.failure;
        if (failure.at.length == 0)
            failure.at = piece->voices.items[voice].at;
    }
    if (failure.failed)
        source_report_failure(&edition->source, &failure);
    return !failure.failed;
}

static void vet_run(Vetting *vetting, Run *run, Rat cps, const atomic_bool *cancel) {
    RunReport report = run_report(run, GLANCE_STEPS);
    for (int slice = 0; cancel && !*cancel && report.fate == RUN_UNKNOWN && slice < THOROUGH_SLICES;
         slice++) {
        run_report_free(&report);
        report = run_report(run, RUN_GLANCE_STEPS);
    }
    vetting->finished &= report.fate != RUN_UNKNOWN;
    text_format(&vetting->verdict, "%s: ", report.net->name);
    preflight_write(&vetting->verdict, &report, cps);
    text_add(&vetting->verdict, "\n");
    if (report.fate == RUN_STUCK || report.fate == RUN_FAILED) {
        text_format(&vetting->warnings, "petrichor: warning: `%s` ", report.net->name);
        write_run_fate(&vetting->warnings, &report, cps);
        text_add(&vetting->warnings, "\n");
    }
    run_report_free(&report);
}

static Answer judge(const Edition *edition, Performance *trial, Rat at, const Check *check,
                    const atomic_bool *cancel) {
    const Net *net = edition->source.piece->nets.items[check->net];
    Store *store = store_new(edition->source.piece->store);
    RunState frozen = run_state_at(trial, check->net, at, store);
    State start = run_state_joined(&frozen, at, store);
    Effort effort = {
        .markings = cancel ? 0 : GLANCE_MARKINGS, .bytes = THOROUGH_BYTES, .cancel = cancel};
    Search search = {.net = net,
                     .store = store,
                     .view = check->under_orders ? VIEW_ORDERS : VIEW_PLAYED,
                     .start = &start,
                     .effort = effort};
    Verdict verdict = run_state_is_whole(&frozen)
                          ? decide(&(Question){.search = search, .formula = check->formula})
                          : (Verdict){.answer = ANSWER_UNKNOWN};
    Answer answer = verdict.answer;
    if (answer == ANSWER_NO) {
        Text text = {0};
        text_format(&text, "this check fails under %s, from the marking at cycle %s",
                    view_name(search.view), rat_text(at).text);
        source_report(&edition->source, SEVERITY_ERROR, check->at, text.items);
        text.count = 0;
        if (verdict.trace.exists)
            write_trace(&text, net, &verdict.trace);
        say(stderr, "%s", text_string(&text));
        VEC_FREE(text);
    }
    verdict_free(&verdict);
    state_free(&start);
    run_state_free(&frozen);
    store_free(store);
    return answer;
}

Vetting edit_vet(const Edition *edition, Performance *trial, Rat at, Rat cps,
                 const atomic_bool *thorough_until) {
    const Piece *piece = edition->source.piece;
    Vetting vetting = {.sound = ANSWER_YES, .finished = true};
    VEC_EACH (check, piece->checks) {
        Answer answer = judge(edition, trial, at, check, thorough_until);
        vetting.sound = answer_and(vetting.sound, answer);
        vetting.finished &= answer != ANSWER_UNKNOWN;
        text_format(&vetting.verdict, "%s: %s\n", check->text,
                    answer == ANSWER_YES  ? "holds"
                    : answer == ANSWER_NO ? "FAILS"
                                          : "unknown");
    }
    for (size_t n = 0; n < piece->nets.count; n++)
        vet_run(&vetting, performance_run(trial, n), cps, thorough_until);
    Rat end = performance_ended_by(trial, rat_add(at, rat_int(END_WARNING_CYCLES)),
                                   &(Budget){.steps_left = GLANCE_STEPS});
    if (rat_valid(end))
        text_format(&vetting.warnings, "petrichor: warning: the piece ends at cycle %.6g\n",
                    rat_to_double(end));
    return vetting;
}

void vetting_free(Vetting *vetting) {
    VEC_FREE(vetting->verdict);
    VEC_FREE(vetting->warnings);
}

void write_restarts(Text *out, const Handover *handover) {
    enum { RESTARTS_SHOWN = 12 };
    size_t count = 0;
    for (const NetPlan *net = handover->nets; net < handover->nets + handover->piece->nets.count;
         net++) {
        for (size_t i = 0; i < net->subnets.count; i++) {
            const Net *subnet = net->subnets.items[i].net;
            const SubnetPlan *plan = &net->plans[i];
            bool in_phase = plan->fate == SUBNET_JOINS_IN_PHASE;
            if ((!in_phase && plan->fate != SUBNET_STARTS_FROM_TOP) ||
                subnet->transition_count == 0 || ++count > RESTARTS_SHOWN)
                continue;
            text_format(
                out, "%s: the part with `%s` %s %s\n", subnet->name, subnet->transitions[0].name,
                plan->is_new ? "is new, and starts" : "cannot keep its tokens, and restarts",
                in_phase ? "in phase" : "from its top");
        }
    }
    if (count > RESTARTS_SHOWN)
        text_format(out, "and so do %zu more parts\n", count - RESTARTS_SHOWN);
}
