#include "live/edit_check.h"

#include "analysis/decide.h"
#include "analysis/words/preflight.h"
#include "analysis/words/run_text.h"
#include "analysis/words/trace_text.h"
#include "dsl/messages.h"
#include "live/transport.h"

// A quick check fits between a keystroke and its sound. A thorough one shares the machine with the
// music.
enum {
    QUICK_MARKINGS = 2000,
    QUICK_STEPS = 20000,
    THOROUGH_BYTES = 256 << 20,
    THOROUGH_SLICES = 20,
    END_WARNING_CYCLES = 4,
    TRIAL_SLICES = 8 // of a cycle, each on the budget that a voice has when it plays
};

Trial trial_new(Version *version, const Handover *handover, Rat cps) {
    assert(handover->piece == version->source.piece);
    return (Trial){version_hold(version), handover_perform(handover), handover->at, cps};
}

void trial_free(Trial *trial) {
    performance_free(trial->performance);
    version_release(trial->version);
    *trial = (Trial){0};
}

bool trial_plays(const Trial *trial, Text *messages) {
    const Piece *piece = trial->version->source.piece;
    Failure failure = {0};
    for (size_t net = 0; net < piece->nets.count; net++) {
        Run *run = performance_run(trial->performance, net);
        for (size_t i = 0; !failure.failed && i < run_subnets(run)->count; i++)
            subnet_catch_up(run, i, trial->at, &failure);
    }
    for (size_t voice = 0; !failure.failed && voice < piece->voices.count; voice++) {
        // The first query pays for catching up with a net that the voice reads at another speed.
        Budget budget = {.steps_left = QUERY_STEPS_MAX};
        performance_onsets(trial->performance, voice, first_moment(trial->at), &budget);
        for (int slice = 0; slice < TRIAL_SLICES && !budget.failure.failed; slice++) {
            Span span = {rat_add(trial->at, rat_make(slice, TRIAL_SLICES)),
                         rat_add(trial->at, rat_make(slice + 1, TRIAL_SLICES))};
            budget.steps_left = LIVE_STEPS_MAX;
            performance_onsets(trial->performance, voice, span, &budget);
        }
        failure = budget.failure;
        if (failure.at.length == 0)
            failure.at = piece->voices.items[voice].at;
    }
    return !failure.failed || message_failure(messages, &trial->version->source, &failure);
}

static void check_run(EditCheck *result, Run *run, Rat cps, const atomic_bool *cancel) {
    RunReport report = run_report(run, QUICK_STEPS);
    for (int slice = 0; cancel && !*cancel && report.fate == RUN_UNKNOWN && slice < THOROUGH_SLICES;
         slice++) {
        run_report_free(&report);
        report = run_report(run, RUN_GLANCE_STEPS);
    }
    result->finished &= report.fate != RUN_UNKNOWN;
    text_format(&result->verdict, "%s: ", report.net->name);
    preflight_write(&result->verdict, &report, cps);
    text_add(&result->verdict, "\n");
    if (report.fate == RUN_STUCK || report.fate == RUN_FAILED) {
        text_format(&result->warnings, "petrichor: warning: `%s` ", report.net->name);
        write_run_fate(&result->warnings, &report, cps);
        text_add(&result->warnings, "\n");
    }
    run_report_free(&report);
}

static Answer decide_check(const Trial *trial, const Check *check, const atomic_bool *cancel,
                           Text *errors) {
    const Source *source = &trial->version->source;
    const Net *net = source->piece->nets.items[check->net];
    Store *store = store_new(source->piece->store);
    RunState now = run_state_at(trial->performance, check->net, trial->at, store);
    State start = run_state_joined(&now, trial->at, store);
    Effort effort = {
        .markings = cancel ? 0 : QUICK_MARKINGS, .bytes = THOROUGH_BYTES, .cancel = cancel};
    Search search = {.net = net,
                     .store = store,
                     .view = check->under_orders ? VIEW_ORDERS : VIEW_PLAYED,
                     .start = &start,
                     .effort = effort};
    Verdict verdict = run_state_is_whole(&now)
                          ? decide(&(Question){.search = search, .formula = check->formula})
                          : (Verdict){.answer = ANSWER_UNKNOWN};
    Answer answer = verdict.answer;
    if (answer == ANSWER_NO) {
        Text text = {0};
        text_format(&text, "this check fails under %s, from the marking at cycle %s",
                    view_name(search.view), rat_text(trial->at).text);
        message_at(errors, source, SEVERITY_ERROR, check->at, text.items);
        text.count = 0;
        if (verdict.trace.exists)
            write_trace(&text, net, &verdict.trace);
        message_format(errors, "%s", text_string(&text));
        VEC_FREE(text);
    }
    verdict_free(&verdict);
    state_free(&start);
    run_state_free(&now);
    store_free(store);
    return answer;
}

EditCheck edit_check(const Trial *trial, const atomic_bool *cancel) {
    const Piece *piece = trial->version->source.piece;
    EditCheck result = {.finished = true};
    VEC_EACH (check, piece->checks) {
        Answer answer = decide_check(trial, check, cancel, &result.errors);
        result.refuses |= answer == ANSWER_NO;
        result.finished &= answer != ANSWER_UNKNOWN;
        text_format(&result.verdict, "%s: %s\n", check->text,
                    answer == ANSWER_YES  ? "holds"
                    : answer == ANSWER_NO ? "FAILS"
                                          : "unknown");
    }
    for (size_t n = 0; n < piece->nets.count; n++)
        check_run(&result, performance_run(trial->performance, n), trial->cps, cancel);
    Rat end =
        performance_ended_by(trial->performance, rat_add(trial->at, rat_int(END_WARNING_CYCLES)),
                             &(Budget){.steps_left = QUICK_STEPS});
    if (rat_valid(end))
        message_warning(&result.warnings, "the piece ends at cycle %.6g", rat_to_double(end));
    return result;
}

void edit_check_free(EditCheck *check) {
    VEC_FREE(check->verdict);
    VEC_FREE(check->errors);
    VEC_FREE(check->warnings);
}
