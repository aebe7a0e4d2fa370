#include "live/background_check.h"

#include "engine/base/exhaustion.h"
#include "live/queue.h"

// It shares the machine with the music.
enum { CHECK_BYTES_MAX = 256 << 20 };

// A waiting edit comes first, since it can still be refused.
static CheckJob most_needed(Session *session) {
    const SetState *state = &session->state;
    VEC_EACH (pending, session->pending) {
        if (!command_is(&pending->command, VERB_EDITS) || pending->checked_in == session->epoch ||
            !rat_valid(pending->at) || rat_less(pending->at, state->handover->at) ||
            set_state_must_compile(state, &pending->command))
            continue;
        Handover *forecast = queue_forecast(session, pending, pending->command.compiled);
        Trial trial = trial_new(pending->command.compiled, forecast,
                                set_state_tempo_after(state, forecast->piece));
        handover_free(forecast);
        return (CheckJob){trial, queue_forecast_unedited(session, pending), .is_edit = true};
    }
    if (session->checked_in == session->epoch)
        return (CheckJob){0};
    return (CheckJob){
        .trial = trial_new(set_state_version(state), state->handover, state->settings.cps)};
}

bool check_job_take(Session *session, CheckJob *job) {
    session_enter(session);
    session->check_is_stale = false;
    *job = most_needed(session);
    job->effort = (Effort){.bytes = CHECK_BYTES_MAX, .cancel = &session->check_is_stale};
    job->is_stale = &session->check_is_stale;
    job->epoch = session->epoch;
    session_leave(session);
    return job->trial.performance;
}

static void check_thoroughly(void *context) {
    CheckJob *job = context;
    job->result = edit_check(&job->trial, job->is_edit ? &job->unedited : NULL, job->effort);
}

void check_job_run(CheckJob *job) {
    // No one table of a search is larger than its limit, so that much lets it reach its next look
    // at the flag.
    AttemptEnd end = memory_attempt(check_thoroughly, job, job->effort.bytes, job->is_stale);
    job->ran_short = end != ATTEMPT_DONE;
    if (end == ATTEMPT_ABANDONED) {
        job->trial.performance = job->unedited.performance = NULL;
        text_add(&job->result.verdict, "unknown: there is too little memory to check\n");
    }
}

// Returns whether that has changed it.
static bool set_verdict(Text *verdict, const EditCheck *result) {
    bool differs = strcmp(text_string(verdict), text_string(&result->verdict)) != 0;
    verdict->count = 0;
    text_add(verdict, text_string(&result->verdict));
    return differs;
}

static void judge_waiting(Session *session, PendingCommand *edit, EditCheck *result) {
    if (result->refuses) {
        text_add(&result->errors, EDIT_REFUSED);
        session_tell_error(session, result->errors.items);
        queue_remove(session, edit);
        return;
    }
    edit->checked_in = session->epoch;
    if (set_verdict(&edit->verdict, result))
        session_tell(session, text_string(&result->warnings));
}

static void judge_playing(Session *session, const EditCheck *result) {
    bool is_first = session->verdict.count == 0, differs = set_verdict(&session->verdict, result);
    session->checked_in = session->epoch;
    if (differs && result->refuses)
        session_tell_error(session, text_string(&result->errors));
    else if (differs && !is_first)
        session_tell(session, text_string(&result->warnings));
}

void check_job_finish(Session *session, CheckJob *job) {
    session_enter(session);
    // A job that ran short has set the flag itself, and to try it again would end the same way.
    bool is_stale = job->ran_short ? job->epoch != session->epoch : session->check_is_stale;
    if (job->ran_short)
        session_tell(session, "petrichor: warning: the background check ran out of memory and "
                              "stopped; the piece plays on\n");
    if (!is_stale && job->trial.version == set_state_version(&session->state))
        judge_playing(session, &job->result);
    VEC_EACH (pending, session->pending) {
        if (!is_stale && pending->command.compiled == job->trial.version) {
            judge_waiting(session, pending, &job->result);
            break;
        }
    }
    edit_check_free(&job->result);
    trial_free(&job->trial);
    trial_free(&job->unedited);
    session_leave(session);
}
