#include "views/editor/review.h"

#include "analysis/check/summary.h"
#include "analysis/decide.h"
#include "analysis/failing.h"
#include "analysis/handover/handover.h"
#include "analysis/words/run_text.h"
#include "analysis/words/trace_text.h"
#include "analysis/words/voice_text.h"
#include "dsl/load.h"
#include "live/transport.h"
#include "views/editor/sounds.h"

#include <time.h>

// A glance is over before the next keystroke. A thorough look may share the machine with the music.
typedef struct {
    int64_t run_steps; // for all the nets together
    size_t markings;   // for each check
    int64_t cycles;    // of each voice
    double seconds;    // after which nothing more is started
} ReviewLimits;

static const ReviewLimits GLANCE = {RUN_GLANCE_STEPS / 4, 2000, 1, 0.05};
static const ReviewLimits THOROUGH = {RUN_FULL_STEPS / 4, 500000, 16, 3};
enum { CHECK_BYTES = 128 << 20, FAILURE_MARKINGS = 5000, NAMES_SHOWN = 4 };

typedef struct {
    Review *review;
    const Piece *piece;
    Performance *performance;
    const ReviewLimits *limits;
    const atomic_bool *cancel;
    double deadline;
} Reviewer;

void review_add(Review *review, RemarkKind kind, SourceSpan at, const char *message) {
    VEC_PUSH(review->remarks, (Remark){kind, at, strdup(message), false});
}

void review_point_at_uses(Review *review, const UsedFiles *used) {
    VEC_EACH (remark, review->remarks) {
        const UsedFile *file = used_file_at(used, remark->at);
        if (!file)
            continue;
        unsigned line = 1;
        for (uint32_t i = 0; i < remark->at.offset - file->offset; i++)
            line += file->text.items[i] == '\n';
        Text message = {0};
        text_format(&message, "%s:%u: %s", file->name, line, remark->message);
        free(remark->message);
        *remark = (Remark){remark->kind, file->used_at, .message = message.items};
    }
}

void review_free(Review *review) {
    VEC_EACH (remark, review->remarks)
        free(remark->message);
    VEC_FREE(review->remarks);
    strings_free(&review->fates);
}

Version *review_load(Review *review, Source *source) {
    Diagnostics diagnostics = {0};
    source->piece = load_piece(text_string(&source->text), source->text.count,
                               (LoadOptions){.used = &source->used}, &diagnostics);
    VEC_EACH (each, diagnostics.list)
        review_add(review, each->severity == SEVERITY_ERROR ? REMARK_ERROR : REMARK_WARNING,
                   each->at, each->message);
    diagnostics_free(&diagnostics);
    if (!source->piece) {
        source_close(source);
        return NULL;
    }
    source_find_samples(source);
    source->path = NULL; // it is only borrowed
    return version_from(source);
}

// By this thread, so that a busy machine gives the same review, only later.
static double seconds_worked(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool has_time(const Reviewer *reviewer) {
    return !*reviewer->cancel && seconds_worked() < reviewer->deadline;
}

// Frees the message. NULL if there are so many remarks that this one is dropped.
static Remark *remark(const Reviewer *reviewer, RemarkKind kind, SourceSpan at, Text *message) {
    Review *review = reviewer->review;
    bool is_wanted = review->remarks.count < DIAGNOSTICS_MAX || kind == REMARK_ERROR;
    if (is_wanted)
        review_add(review, kind, at, text_string(message));
    VEC_FREE(*message);
    return is_wanted ? &VEC_LAST(review->remarks) : NULL;
}

// One line may make many transitions, and then has one remark for them all.
static void remark_on_left_out(const Reviewer *reviewer, const RunReport *report,
                               TransitionFate fate) {
    typedef struct {
        SourceSpan at;
        size_t made, left_out;
        Text names;
    } Spot;
    const Net *net = report->net;
    KeySet offsets = {0};
    VEC(Spot) spots = {0};
    bool never = fate == TRANSITION_NEVER_FIRES, open = false;
    for (uint32_t p = 0; p < net->place_count; p++)
        open |= net->places[p].input;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        SourceSpan at = net->transitions[t].at;
        uint32_t index = key_set_add(&offsets, &at.offset, sizeof at.offset);
        if (index == spots.count)
            VEC_PUSH(spots, (Spot){.at = at});
        Spot *spot = &spots.items[index];
        spot->made++;
        if (report->transitions[t] == fate && ++spot->left_out <= NAMES_SHOWN)
            text_format(&spot->names, "%s`%s`", spot->left_out > 1 ? ", " : "",
                        net->transitions[t].name);
    }
    VEC_EACH (spot, spots) {
        if (spot->left_out == 0)
            continue;
        const char *s = spot->left_out == 1 ? "s" : "";
        if (spot->left_out > NAMES_SHOWN)
            text_format(&spot->names, " and %zu more", spot->left_out - NAMES_SHOWN);
        text_format(&spot->names, never ? " never fire%s%s%s" : " fire%s only before the loop%s%s",
                    s, net->rules.conflict == CONFLICT_RANDOM ? " with this seed" : "",
                    open ? ", unless the net is poked" : "");
        // One seed's song is expected to leave some roads untaken.
        bool is_a_take = net->rules.conflict == CONFLICT_RANDOM && report->fate == RUN_ENDED;
        bool is_dead = never && !open && !is_a_take;
        Remark *made =
            remark(reviewer, is_dead ? REMARK_WARNING : REMARK_NOTE, spot->at, &spot->names);
        if (made)
            made->dims = is_dead && spot->left_out == spot->made;
    }
    key_set_free(&offsets);
    VEC_FREE(spots);
}

static SourceSpan span_of_net(const Net *net) {
    return net->at.length > 0 || net->transition_count == 0 ? net->at : net->transitions[0].at;
}

static void remark_on_run(const Reviewer *reviewer, const RunReport *report) {
    const Net *net = report->net;
    SourceSpan at = span_of_net(net);
    Text fate = {0}, message = {0}, growing = {0};
    write_run_fate(&fate, report, reviewer->piece->cps);
    if (report->fate == RUN_STUCK || report->fate == RUN_FAILED) {
        text_format(&message, "`%s` %s\n", net->name, fate.items);
        if (report->fate == RUN_STUCK)
            write_waiting(&message, &report->marking);
        remark(reviewer, report->fate == RUN_STUCK ? REMARK_WARNING : REMARK_ERROR,
               report->fault.at.length > 0 ? report->fault.at : at, &message);
    }
    if (write_growing_places(&growing, report, NAMES_SHOWN) > 0)
        text_format(&fate, "; grows: %s", growing.items);
    VEC_FREE(growing);
    VEC_PUSH(reviewer->review->fates, fate.items);
    remark_on_left_out(reviewer, report, TRANSITION_NEVER_FIRES);
    remark_on_left_out(reviewer, report, TRANSITION_STARVES);
}

static Search search_of(const Reviewer *reviewer, const Net *net, View view) {
    Effort effort = {.bytes = CHECK_BYTES, .cancel = reviewer->cancel};
    return (Search){net, store_new(reviewer->piece->store), view,
                    .effort = effort_at_most(effort, reviewer->limits->markings),
                    .playing = reviewer->performance};
}

static void review_sticking(const Reviewer *reviewer, const Net *net) {
    if (!net_has_other_performances(net) || !has_time(reviewer))
        return;
    Search search = search_of(reviewer, net, VIEW_PLAYED);
    Verdict stuck = decide(&(Question){search, .formula = &CAN_GET_STUCK});
    if (stuck.answer == ANSWER_YES) {
        Text message = {0};
        text_format(&message, "`%s` gets stuck in another performance\n", net->name);
        write_performer(&message, &stuck);
        if (stuck.trace.exists) {
            write_trace(&message, net, &stuck.trace);
            write_waiting(&message, &stuck.trace.reached);
        }
        remark(reviewer, REMARK_WARNING, span_of_net(net), &message);
    }
    verdict_free(&stuck);
    store_free(search.store);
}

static void review_other_performances(const Reviewer *reviewer, const Net *net) {
    if (!net_has_other_performances(net) || !has_time(reviewer))
        return;
    Search search = search_of(reviewer, net, VIEW_PLAYED);
    search.effort = effort_at_most(search.effort, FAILURE_MARKINGS);
    Verdict failing = find_failing_expression(&search);
    if (failing.answer == ANSWER_YES) {
        Text message = {0};
        text_format(&message, "this fails in another performance: %s\n", failing.failure.message);
        write_trace(&message, net, &failing.trace);
        remark(reviewer, REMARK_ERROR, failing.failure.at, &message);
    }
    verdict_free(&failing);
    store_free(search.store);
}

static void review_net(const Reviewer *reviewer, size_t net) {
    if (!has_time(reviewer)) {
        strings_add(&reviewer->review->fates, "has not been run");
        return;
    }
    Run *run = performance_run(reviewer->performance, net);
    int64_t steps = MAX_OF(reviewer->limits->run_steps / (int64_t)reviewer->piece->nets.count, 1);
    RunReport report = run_report(run, MIN_OF(steps, RUN_GLANCE_STEPS));
    while (report.fate == RUN_UNKNOWN && (steps -= RUN_GLANCE_STEPS) > 0 && has_time(reviewer)) {
        run_report_free(&report);
        report = run_report(run, RUN_GLANCE_STEPS);
    }
    remark_on_run(reviewer, &report);
    if (report.fate != RUN_FAILED)
        review_other_performances(reviewer, report.net);
    if (report.fate != RUN_FAILED && report.fate != RUN_STUCK)
        review_sticking(reviewer, report.net);
    run_report_free(&report);
}

static void review_check(const Reviewer *reviewer, const Check *check) {
    const Net *net = reviewer->piece->nets.items[check->net];
    Search search = search_of(reviewer, net, check->under_orders ? VIEW_ORDERS : VIEW_PLAYED);
    Verdict verdict = has_time(reviewer)
                          ? decide(&(Question){.search = search, .formula = check->formula})
                          : (Verdict){0};
    Text message = {0};
    if (verdict.answer == ANSWER_NO) {
        text_format(&message, "this check fails under %s\n", view_name(search.view));
        write_performer(&message, &verdict);
        if (verdict.trace.exists)
            write_trace(&message, net, &verdict.trace);
        remark(reviewer, REMARK_ERROR, check->at, &message);
    } else if (verdict.answer == ANSWER_UNKNOWN && reviewer->limits == &THOROUGH) {
        bool gave_up = !verdict.reason || verdict.reason == stop_reason(STOP_BUDGET) ||
                       verdict.reason == stop_reason(STOP_MEMORY);
        text_format(&message, "this check is unknown: %s",
                    verdict.failure.failed ? verdict.failure.message
                    : gave_up              ? "`petrichor check` looks further"
                                           : verdict.reason);
        remark(reviewer, REMARK_NOTE, check->at, &message);
    }
    verdict_free(&verdict);
    store_free(search.store);
}

static void review_sound(const Reviewer *reviewer, Sounds *sounds, const Event *event,
                         SourceSpan voice) {
    Text message = {0};
    if (sounds_explain_once(sounds, event, &message))
        remark(reviewer, REMARK_NOTE, event->at.length > 0 ? event->at : voice, &message);
}

// The budgets are those that a player gives an edit, so that what is refused there shows here.
static void review_voice(const Reviewer *reviewer, Sounds *sounds, size_t voice) {
    SourceSpan at = reviewer->piece->voices.items[voice].at;
    Budget catching_up = {.steps_left = QUERY_STEPS_MAX};
    if (has_time(reviewer))
        performance_onsets(reviewer->performance, voice, first_moment(RAT_ZERO), &catching_up);
    for (int64_t cycle = 0; cycle < reviewer->limits->cycles && has_time(reviewer); cycle++) {
        Budget budget = {.steps_left = 2 * LIVE_STEPS_MAX};
        Span span = {rat_int(cycle), rat_int(cycle + 1)};

        EventList events = performance_onsets(reviewer->performance, voice, span, &budget);
        VEC_EACH (event, events)
            review_sound(reviewer, sounds, event, at);
        if (!budget.failure.failed)
            continue;
        at = budget.failure.at.length > 0 ? budget.failure.at : at;
        VEC_EACH (earlier, reviewer->review->remarks)
            if (earlier->kind == REMARK_ERROR && earlier->at.offset == at.offset)
                return;
        review_add(reviewer->review, REMARK_ERROR, at, budget.failure.message);
        return;
    }
}

// Too slow for a glance.
static void review_voice_fates(const Reviewer *reviewer) {
    const Piece *piece = reviewer->piece;
    if (reviewer->limits != &THOROUGH || !piece_makes_sound(piece) || !has_time(reviewer))
        return;
    VoiceFate *fates = summary_voices(
        reviewer->performance, (Effort){.bytes = CHECK_BYTES, .cancel = reviewer->cancel}, false);
    for (size_t voice = 0; voice < piece->voices.count; voice++) {
        Text message = {0};
        if (write_voice_trouble(&message, piece, voice, &fates[voice]))
            remark(reviewer, fates[voice].sounds == ANSWER_NO ? REMARK_WARNING : REMARK_NOTE,
                   piece->voices.items[voice].at, &message);
    }
    free(fates);
}

void review_behaviour(Review *review, const Version *compiled, bool thorough,
                      const atomic_bool *cancel) {
    const Piece *piece = compiled->source.piece;
    Reviewer reviewer = {review, piece, performance_new(piece), thorough ? &THOROUGH : &GLANCE,
                         cancel, 0};
    reviewer.deadline = seconds_worked() + reviewer.limits->seconds;
    for (size_t net = 0; net < piece->nets.count; net++)
        review_net(&reviewer, net);
    Sounds sounds = sounds_open(&compiled->source);
    if (sounds.failure.failed)
        review_add(review, REMARK_WARNING, NOWHERE, sounds.failure.message);
    for (size_t voice = 0; voice < piece->voices.count; voice++)
        review_voice(&reviewer, &sounds, voice);
    sounds_close(&sounds);
    VEC_EACH (check, piece->checks)
        if (!check->kept)
            review_check(&reviewer, check);
    review_voice_fates(&reviewer);
    performance_free(reviewer.performance);
}
