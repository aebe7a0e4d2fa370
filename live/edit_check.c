#include "live/edit_check.h"

#include "analysis/decide.h"
#include "analysis/words/preflight.h"
#include "analysis/words/run_text.h"
#include "analysis/words/trace_text.h"
#include "dsl/messages.h"
#include "live/transport.h"

// A quick check fits between a keystroke and its sound.
enum {
    QUICK_MARKINGS = 2000,
    QUICK_STEPS = 20000,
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

typedef enum { FROM_THE_TRIAL, FROM_THE_TOP } CheckStart;

// If it fails, its witness is appended to `witness`, unless that is NULL.
static Answer decide_check(const Trial *trial, const Check *check, CheckStart from, Effort effort,
                           Text *witness) {
    const Piece *piece = trial->version->source.piece;
    const Net *net = piece->nets.items[check->net];
    Store *store = store_new(piece->store);
    RunState now = run_state_at(trial->performance, check->net, trial->at, store);
    State start = run_state_joined(&now, trial->at, store);
    effort.markings = effort.cancel ? 0 : QUICK_MARKINGS;
    Search search = {.net = net,
                     .store = store,
                     .view = check->under_orders ? VIEW_ORDERS : VIEW_PLAYED,
                     .start = from == FROM_THE_TOP ? NULL : &start,
                     .playing = from == FROM_THE_TOP ? NULL : trial->performance,
                     .from = trial->at,
                     .effort = effort};
    Verdict verdict = from == FROM_THE_TOP || run_state_is_whole(&now)
                          ? decide(&(Question){.search = search, .formula = check->formula})
                          : (Verdict){.answer = ANSWER_UNKNOWN};
    Answer answer = verdict.answer;
    if (answer == ANSWER_NO && witness && verdict.trace.exists)
        write_trace(witness, net, &verdict.trace);
    verdict_free(&verdict);
    state_free(&start);
    run_state_free(&now);
    store_free(store);
    return answer;
}

// The unedited version's check that is the same as this one of the edit's, or NULL.
static const Check *twin_of(const Check *check, const Piece *edited, const Trial *unedited) {
    if (!unedited->version)
        return NULL;
    const Piece *piece = unedited->version->source.piece;
    VEC_EACH (old, piece->checks)
        if (old->under_orders == check->under_orders && strcmp(old->text, check->text) == 0 &&
            strcmp(piece->nets.items[old->net]->name, edited->nets.items[check->net]->name) == 0)
            return old;
    return NULL;
}

// A check fails from here. It may do so because the song has moved on, or because of a poke. The
// edit is the cause if the check would hold without it, or if it newly fails from the top.
static Answer edit_is_cause(const Trial *trial, const Trial *unedited, const Check *check,
                            Effort effort) {
    const Check *old = twin_of(check, trial->version->source.piece, unedited);
    Answer held = old ? decide_check(unedited, old, FROM_THE_TRIAL, effort, NULL) : ANSWER_NO;
    if (held == ANSWER_YES)
        return ANSWER_YES;
    Answer fails_from_top = answer_not(decide_check(trial, check, FROM_THE_TOP, effort, NULL));
    // To show that a check holds can take far longer than to show that it fails, and a piece that
    // is being played has usually passed its checks.
    if (fails_from_top == ANSWER_YES && old &&
        decide_check(unedited, old, FROM_THE_TOP, effort, NULL) == ANSWER_NO)
        fails_from_top = ANSWER_NO;
    return answer_or(held, fails_from_top);
}

static void report_failed_check(EditCheck *result, const Trial *trial, const Check *check,
                                Answer caused, const Text *witness) {
    Text text = {0};
    text_format(&text, "this check fails under %s, from the marking at cycle %s%s",
                view_name(check->under_orders ? VIEW_ORDERS : VIEW_PLAYED),
                rat_text(trial->at).text,
                caused == ANSWER_YES  ? ""
                : caused == ANSWER_NO ? ", but not because of the edit"
                                      : ", but perhaps not because of the edit");
    const Source *source = &trial->version->source;
    if (caused == ANSWER_YES) {
        message_at(&result->errors, source, SEVERITY_ERROR, check->at, text.items);
        message_format(&result->errors, "%s", text_string(witness));
    } else {
        message_at(&result->warnings, source, SEVERITY_WARNING, check->at, text.items);
    }
    result->refuses |= caused == ANSWER_YES;
    result->finished &= caused != ANSWER_UNKNOWN;
    VEC_FREE(text);
}

EditCheck edit_check(const Trial *trial, const Trial *unedited, Effort effort) {
    assert(!unedited || !unedited->version || rat_equal(unedited->at, trial->at));
    const Piece *piece = trial->version->source.piece;
    EditCheck result = {.finished = true};
    VEC_EACH (check, piece->checks) {
        // Its deadlines run from when they began, not from now, and loading has made sure of it.
        if (check->kept) {
            text_format(&result.verdict, "%s: is kept\n", check->text);
            continue;
        }
        Text witness = {0};
        Answer answer = decide_check(trial, check, FROM_THE_TRIAL, effort, &witness);
        if (answer == ANSWER_NO)
            report_failed_check(
                &result, trial, check,
                unedited ? edit_is_cause(trial, unedited, check, effort) : ANSWER_YES, &witness);
        VEC_FREE(witness);
        result.finished &= answer != ANSWER_UNKNOWN;
        text_format(&result.verdict, "%s: %s\n", check->text,
                    answer == ANSWER_YES  ? "holds"
                    : answer == ANSWER_NO ? "FAILS"
                                          : "unknown");
    }
    for (size_t n = 0; n < piece->nets.count; n++)
        check_run(&result, performance_run(trial->performance, n), trial->cps, effort.cancel);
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
