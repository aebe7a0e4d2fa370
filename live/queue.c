#include "live/queue.h"

#include "dsl/messages.h"

#include <math.h>

// A command that aims for a boundary allows this long for reaching the scheduler, besides the time
// that commands have been taking.
#define MARGIN_SECONDS 0.006
// One that waits for a boundary is done this far ahead of it. Nothing can then come before it.
#define AHEAD_SECONDS 0.1
enum { PENDING_MAX = 1024 };

static Rat earliest_cycle(Session *session, double margin) {
    PlayPosition position = scheduler_position(session->scheduler);
    return position_earliest(&position, margin);
}

Rat queue_cycle_for(Session *session, Rat every) {
    if (every.num <= 0)
        return earliest_cycle(session, MARGIN_SECONDS);
    Rat earliest = earliest_cycle(session, MARGIN_SECONDS + 1.5 * session->effort_seconds);
    Rat boundary = rat_mul(rat_int(rat_ceil(rat_div(earliest, every))), every);
    return rat_valid(rat_div(earliest, every)) && rat_valid(boundary) ? boundary : earliest;
}

bool queue_add(Session *session, PendingCommand *pending, Text *messages) {
    if (session->pending.count >= PENDING_MAX)
        return message_error(messages,
                             "%d commands are waiting for their cycle already, which is the limit",
                             PENDING_MAX);
    if (command_is(&pending->command, VERB_POKES))
        session_outdate_verdicts(session);
    VEC_PUSH(session->pending, *pending);
    *pending = (PendingCommand){0};
    return true;
}

void queue_remove(Session *session, PendingCommand *pending) {
    PendingCommand *last = session->pending.items + --session->pending.count;
    assert(pending >= session->pending.items && pending <= last);
    pending_free(pending);
    memmove(pending, pending + 1, (size_t)(last - pending) * sizeof *pending);
}

static void write_restarts(Text *out, const Handover *handover) {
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

static void announce_edit(Session *session, const PendingCommand *edit) {
    const Handover *handover = session->state.handover;
    Text lines = {0};
    if (edit_kind(&edit->command) == EDIT_NEXT)
        message_format(&lines, "cycle 0: playing song %u, %s\n", session->state.song + 1,
                       set_state_version(&session->state)->source.name);
    else if (command_changes_text(&edit->command))
        text_format(&lines, "cycle %.6g: playing the edit\n", rat_to_double(handover->at));
    write_restarts(&lines, handover);
    session_tell(session, text_string(&lines));
    VEC_FREE(lines);
    session->verdict.count = session->last_error.count = 0;
    text_add(&session->verdict, text_string(&edit->verdict));
}

static void adjust_waiting(Session *session, const LiveCommand *done,
                           const TransportChange *change) {
    VEC_EACH (other, session->pending) {
        if (rat_valid(change->seek_to))
            other->at = rat_less(change->at, other->at) ? RAT_INVALID : change->seek_to;
        // Whoever hushes does not want the sound back from an edit that they made before.
        if (change->hushes && done->every.num == 0 && command_is(&other->command, VERB_BRINGS_TEXT))
            command_keep_hush(&other->command);
    }
}

static void commit(Session *session, PendingCommand *pending, SetUpdate *update, int64_t frame) {
    bool moves_tokens = update->handover, was_checked = pending->checked_in == session->epoch;
    session->host.will_change(session->host.context, update->change.at);
    set_state_commit(&session->state, update);
    if (session->log)
        set_log_add(session->log, &pending->command, update->change.at, frame);
    if (command_is(&pending->command, VERB_EDITS))
        announce_edit(session, pending);
    if (moves_tokens)
        session_outdate_verdicts(session);
    if (was_checked)
        session->checked_in = session->epoch;
    adjust_waiting(session, &pending->command, &update->change);
    session->host.has_changed(session->host.context);
}

// A note whose sound is not loaded in time is lost. Leaves `trial` set if one would be.
static bool sounds_are_ready(Session *session, const SetUpdate *update, Trial *trial) {
    Version *once = update->change.once.version;
    if (!trial || !(update->handover || once))
        return true;
    *trial = once ? (Trial){version_hold(once), performance_new(once->source.piece), RAT_ZERO,
                            update->settings.cps}
                  : trial_new(update->version, update->handover, update->settings.cps);
    if (scheduler_preload(session->scheduler, trial, FIRST_SOUNDS_SECONDS))
        trial_free(trial);
    return !trial->performance;
}

static OfferAnswer attempt(Session *session, PendingCommand *pending, Trial *first_sounds,
                           Text *messages) {
    if (command_is(&pending->command, VERB_EDITS) && edit_kind(&pending->command) != EDIT_NEXT &&
        pending->song != session->state.song) {
        message_error(messages, "an edit to the last song came too late, and is dropped");
        return OFFER_REFUSED;
    }
    double started = session_seconds(session);
    SetUpdate update;
    int64_t frame = 0;
    OfferAnswer answer = OFFER_REFUSED;
    if (set_state_prepare(&session->state, &pending->command, pending->at, &update, messages)) {
        // A seek may be slow to work out, but it comes out the same whenever it is made.
        if (rat_valid(update.change.seek_to) && pending->command.every.num == 0)
            update.change.at = queue_cycle_for(session, RAT_ZERO);
        else
            session->effort_seconds =
                fmax(session_seconds(session) - started, 0.8 * session->effort_seconds);
        answer = sounds_are_ready(session, &update, first_sounds)
                     ? scheduler_offer(session->scheduler, &update.change, &frame)
                     : OFFER_LATE;
        if (answer == OFFER_REFUSED)
            message_error(messages, "the player is finishing");
    }
    if (answer == OFFER_TAKEN && update.answer.count > 0) {
        text_add(messages, text_string(&update.answer));
        session_tell(session, text_string(&update.answer));
    }
    if (answer == OFFER_TAKEN)
        commit(session, pending, &update, frame);
    set_update_free(&update);
    return answer;
}

static void reschedule(Session *session, PendingCommand *pending) {
    Rat missed = pending->at;
    pending->at = queue_cycle_for(session, pending->command.every);
    session_outdate_verdicts(session);
    if (!rat_less(missed, pending->at))
        return;
    Text words = {0}, warning = {0};
    command_write(&words, &pending->command);
    message_warning(&warning, "`%s` was too late for cycle %s, and waits for %s", words.items,
                    rat_text(missed).text, rat_text(pending->at).text);
    session_tell(session, warning.items);
    VEC_FREE(words);
    VEC_FREE(warning);
}

// Does the first waiting command, if it is due by that cycle. Of those that share a cycle, that is
// the one that was asked for first.
static bool run_first(Session *session, Rat by) {
    PendingCommand *first = NULL;
    Rat floor = scheduler_position(session->scheduler).floor;
    VEC_EACH (pending, session->pending) {
        if (!rat_valid(pending->at) || rat_less(pending->at, floor))
            reschedule(session, pending);
        if (!first || rat_less(pending->at, first->at))
            first = pending;
    }
    if (!first || rat_less(by, first->at))
        return false;
    Text refusal = {0};
    OfferAnswer answer = attempt(session, first, NULL, &refusal);
    if (answer == OFFER_REFUSED)
        session_tell_error(session, text_string(&refusal));
    VEC_FREE(refusal);
    if (answer == OFFER_LATE)
        reschedule(session, first);
    else
        queue_remove(session, first);
    return true;
}

// So that an edit never has far to follow the nets.
static void keep_up_with_nets(Session *session) {
    PlayPosition position = scheduler_position(session->scheduler);
    Rat now = rat_max(position_cycle(&position), position.floor);
    Budget budget = {.steps_left = LIVE_STEPS_MAX};
    Query query = performance_query(set_state_playing(&session->state).performance, &budget);
    for (size_t n = 0; n < query.run_count; n++)
        run_firings(query.runs[n], (Span){now, now}, query.arena, &budget);
}

void queue_tick(Session *session) {
    session_enter(session);
    while (run_first(session, earliest_cycle(session, AHEAD_SECONDS + 2 * session->effort_seconds)))
        continue;
    keep_up_with_nets(session);
    session_hear_scheduler(session);
    session_leave(session);
}

// It cuts things fine, since a miss costs only another try and a margin is heard every time.
bool queue_run_now(Session *session, PendingCommand *pending, Trial *first_sounds, Text *messages) {
    for (double margin = fmin(session->effort_seconds, MARGIN_SECONDS);;) {
        double started = session_seconds(session);
        pending->at = earliest_cycle(session, margin);
        if (run_first(session, pending->at))
            continue;
        OfferAnswer answer = attempt(session, pending, first_sounds, messages);
        if (answer != OFFER_LATE || (first_sounds && first_sounds->performance))
            return answer != OFFER_REFUSED;
        first_sounds = NULL;
        margin = 2 * fmax(margin, session_seconds(session) - started);
    }
}
