#include "live/request.h"

#include "dsl/messages.h"
#include "live/command_parser.h"
#include "live/overrides.h"
#include "live/queue.h"

// The longest that a command which is to be heard at once waits for its first sounds.
#define LOADING_SECONDS_MAX 0.25
// The start of an edit that waits, whose sounds are loaded meanwhile.
#define PRELOAD_SECONDS 0.2
#define SONG_PRELOAD_SECONDS 4.0
enum { QUICK_CHECK_BYTES = 16 << 20 };

void live_request_open(LiveRequest *request, const char *const *words, size_t count,
                       const Text *text) {
    *request = (LiveRequest){0};
    LiveCommand *command = &request->pending.command;
    request->done = command_parse(command, words, count, &request->reply);
    request->edits = request->done && command_is(command, VERB_EDITS);
    if (text)
        text_append(&command->text, text_string(text), text->count);
    else if (request->done && command_is(command, VERB_BRINGS_TEXT))
        request->done = message_error(&request->reply, "there is no text to evaluate");
}

void live_request_free(LiveRequest *request) {
    pending_free(&request->pending);
    version_release(request->base);
    strings_free(&request->overrides);
    trial_free(&request->trial);
    trial_free(&request->unedited);
    trial_free(&request->first_sounds);
    VEC_FREE(request->reply);
}

// Evaluating the buffer of a used file by mistake must not leave silence.
static bool is_a_piece(const LiveCommand *edit, const Version *playing, Text *messages) {
    const Piece *piece = edit->compiled->source.piece;
    if (!edit->path || piece->nets.count + piece->voices.count > 0)
        return true;
    VEC_EACH (file, playing->source.used.list)
        if (strcmp(path_name(file->name), path_name(edit->path)) == 0)
            return message_error(messages, "the piece uses %s; save it to hear it", file->name);
    return true;
}

static void compile(LiveRequest *request) {
    LiveCommand *edit = &request->pending.command;
    edit_read_files(edit, request->base);
    request->done =
        overrides_follow(&request->overrides, &request->base->source, edit, &request->reply);
    if (!request->done)
        return;
    edit_compile(edit, request->base, request->options, &request->overrides, &request->reply);
    // Here, because the scheduler must not wait for the disk.
    Failure failure = {0};
    request->done =
        edit->compiled && is_a_piece(edit, request->base, &request->reply) &&
        (outputs_open_folders(request->outputs, &edit->compiled->source.sample_folders, &failure) ||
         message_failure(&request->reply, &edit->compiled->source, &failure));
    if (!rat_valid(edit->every) && edit_kind(edit) == EDIT_NEXT)
        edit->every = RAT_ONE;
    if (edit->compiled && !rat_valid(edit->every))
        edit->every =
            command_is(edit, VERB_QUANTIZED) ? edit->compiled->source.piece->quantize : RAT_ZERO;
}

// What the quick check leaves open, the background check takes up later.
static void try_edit(LiveRequest *request) {
    if (!(request->done = trial_plays(&request->trial, &request->reply)))
        return;
    EditCheck check =
        edit_check(&request->trial, &request->unedited, (Effort){.bytes = QUICK_CHECK_BYTES});
    request->done = !check.refuses;
    text_add(&request->reply, text_string(check.refuses ? &check.errors : &check.warnings));
    text_add(&request->pending.verdict, text_string(&check.verdict));
    if (!check.finished)
        request->pending.checked_in = 0;
    edit_check_free(&check);
}

void live_request_run_job(LiveRequest *request) {
    assert(request->done && request->edits && request->phase != REQUEST_READY);
    (request->phase == REQUEST_COMPILING ? compile : try_edit)(request);
}

// The text that will be playing at that cycle, once the waiting edits have come in.
static Version *version_at(const Session *session, Rat cycle, bool of_this_song) {
    Version *version = set_state_version(&session->state);
    Rat since = RAT_INVALID;
    VEC_EACH (other, session->pending) {
        if (!command_changes_text(&other->command) || rat_less(cycle, other->at) ||
            rat_less(other->at, since) || other->song != session->state.song ||
            (of_this_song && edit_kind(&other->command) == EDIT_NEXT))
            continue;
        version = other->command.compiled;
        since = other->at;
    }
    return version;
}

static Rat every_for(const Session *session, const LiveCommand *command) {
    return rat_valid(command->every) || !command_is(command, VERB_QUANTIZED)
               ? command->every
               : set_state_version(&session->state)->source.piece->quantize;
}

// An edit that has not been heard yet is undone by calling it off, and so is such an `undo` redone.
static bool call_off(Session *session, EditKind by, Text *reply) {
    for (size_t i = session->pending.count; i-- > 0;) {
        const LiveCommand *other = &session->pending.items[i].command;
        if (command_changes_text(other) && (edit_kind(other) == EDIT_UNDO) == (by == EDIT_REDO)) {
            text_format(reply, "the waiting `%s` is called off\n", other->verb->name);
            queue_remove(session, &session->pending.items[i]);
            return true;
        }
    }
    return false;
}

static RequestNeed begin_compiling(Session *session, LiveRequest *request) {
    LiveCommand *edit = &request->pending.command;
    if ((edit_kind(edit) == EDIT_UNDO || edit_kind(edit) == EDIT_REDO) &&
        call_off(session, edit_kind(edit), &request->reply))
        return REQUEST_ANSWERED;
    request->turn = ++session->edits_begun;
    request->pending.song = session->state.song;
    request->base = version_hold(
        edit->block ? version_at(session, queue_cycle_for(session, every_for(session, edit)), true)
                    : set_state_version(&session->state));
    request->options = session->state.options;
    request->outputs = session->scheduler->outputs;
    request->overrides = strings_copy(&session->state.settings.overrides);
    request->done = edit_resolve(edit, request->base, &session->state.revisions, &request->reply);
    request->phase = REQUEST_COMPILING;
    return request->done ? REQUEST_HAS_JOB : REQUEST_ANSWERED;
}

// Two performances of the edit as it would come in: one to judge, and one to load sounds by.
static RequestNeed begin_trying(Session *session, LiveRequest *request) {
    PendingCommand *edit = &request->pending;
    edit->at = queue_cycle_for(session, edit->command.every);
    edit->checked_in = session->epoch;
    Handover *forecast = queue_forecast(session, edit, edit->command.compiled);
    Rat cps = edit_kind(&edit->command) == EDIT_NEXT
                  ? forecast->piece->cps
                  : set_state_tempo_after(&session->state, forecast->piece);
    request->trial = trial_new(edit->command.compiled, forecast, cps);
    request->first_sounds = trial_new(edit->command.compiled, forecast, cps);
    request->unedited = queue_forecast_unedited(session, edit);
    handover_free(forecast);
    request->phase = REQUEST_TRYING;
    return REQUEST_HAS_JOB;
}

// A whole text takes the place of the edits that are waiting, and a song that of a waiting song.
// False if a newer text has already taken this edit's own.
static bool take_turn(Session *session, const LiveRequest *request) {
    const LiveCommand *edit = &request->pending.command;
    if (!command_changes_text(edit))
        return true;
    bool is_song = edit_kind(edit) == EDIT_NEXT;
    if (!is_song && request->turn < session->newest_text_accepted)
        return false;
    if (!is_song && edit_kind(edit) != EDIT_TEXT)
        return true;
    if (!is_song)
        session->newest_text_accepted = request->turn;
    for (size_t i = session->pending.count; i-- > 0;) {
        const LiveCommand *other = &session->pending.items[i].command;
        if (command_changes_text(other) && (edit_kind(other) == EDIT_NEXT) == is_song)
            queue_remove(session, &session->pending.items[i]);
    }
    return true;
}

static bool queue_edit(Session *session, PendingCommand *edit, Text *reply) {
    // While it was being tried its boundary may have passed, or a seek have brought another nearer.
    Rat next = queue_cycle_for(session, edit->command.every);
    if (rat_less(edit->at, queue_cycle_for(session, RAT_ZERO)) || rat_less(next, edit->at)) {
        edit->at = next;
        edit->checked_in = 0;
    }
    Rat at = edit->at;
    const char *what = edit_kind(&edit->command) == EDIT_NEXT ? "song" : "edit";
    if (edit->checked_in != session->epoch)
        session->check_is_stale = true;
    if (!queue_add(session, edit, reply))
        return false;
    text_format(reply, "the %s comes in at cycle %s\n", what, rat_text(at).text);
    return true;
}

static bool will_make_sense(Session *session, PendingCommand *later, Text *reply) {
    if (command_is(&later->command, VERB_TAKES_NAMES)) {
        const Version *version = version_at(session, later->at, false);
        return later->command.verb->run(&(VerbCall){
            .command = &later->command, .messages = reply, .piece = version->source.piece});
    }
    SetUpdate update;
    bool possible = set_state_prepare(&session->state, &later->command, later->at, &update, reply);
    if (possible)
        text_add(reply, text_string(&update.answer));
    set_update_free(&update);
    return possible;
}

static bool queue_other(Session *session, PendingCommand *pending, Text *reply) {
    Rat at = pending->at = queue_cycle_for(session, pending->command.every);
    if (!will_make_sense(session, pending, reply) || !queue_add(session, pending, reply))
        return false;
    text_format(reply, "at cycle %s\n", rat_text(at).text);
    return true;
}

static RequestNeed submit(Session *session, LiveRequest *request) {
    PendingCommand *pending = &request->pending;
    pending->command.every = every_for(session, &pending->command);
    if (!take_turn(session, request)) {
        text_add(&request->reply, "a newer edit has replaced this one\n");
    } else if (pending->command.every.num != 0 && !command_is(&pending->command, VERB_AT_ONCE)) {
        request->done =
            (request->edits ? queue_edit : queue_other)(session, pending, &request->reply);
    } else {
        request->done = queue_run_now(session, pending, &request->first_sounds, &request->reply);
        if (request->first_sounds.performance) {
            session->awaiting_sounds = request;
            request->wait_until = session_seconds(session) + LOADING_SECONDS_MAX;
            return REQUEST_WAITS;
        }
    }
    return REQUEST_ANSWERED;
}

static RequestNeed await_sounds(Session *session, LiveRequest *request) {
    if (!scheduler_preload(session->scheduler, &request->first_sounds, FIRST_SOUNDS_SECONDS) &&
        session_seconds(session) < request->wait_until)
        return REQUEST_WAITS;
    session->awaiting_sounds = NULL;
    request->done = queue_run_now(session, &request->pending, NULL, &request->reply);
    return REQUEST_ANSWERED;
}

static RequestNeed advance(Session *session, LiveRequest *request) {
    LiveCommand *command = &request->pending.command;
    if (command_is(command, VERB_UNLOGGED)) {
        request->done = command->verb->run(
            &(VerbCall){.command = command, .messages = &request->reply, .session = session});
        return REQUEST_ANSWERED;
    }
    if (request->edits && request->phase < REQUEST_TRYING)
        return (request->phase == REQUEST_NEW ? begin_compiling : begin_trying)(session, request);
    if (request->phase == REQUEST_TRYING) {
        scheduler_preload(session->scheduler, &request->first_sounds,
                          edit_kind(command) == EDIT_NEXT ? SONG_PRELOAD_SECONDS : PRELOAD_SECONDS);
        trial_free(&request->first_sounds);
    }
    request->phase = REQUEST_READY;
    return !session->awaiting_sounds             ? submit(session, request)
           : session->awaiting_sounds == request ? await_sounds(session, request)
                                                 : REQUEST_WAITS;
}

RequestNeed live_request_step(Session *session, LiveRequest *request) {
    session_enter(session);
    bool is_musical = request->done && !command_is(&request->pending.command, VERB_UNLOGGED);
    RequestNeed need = request->done ? advance(session, request) : REQUEST_ANSWERED;
    if (need == REQUEST_ANSWERED && request->done && is_musical)
        scheduler_attend(session->scheduler);
    if (need == REQUEST_ANSWERED && request->edits) {
        if (!request->done && request->turn > 0)
            text_add(&request->reply, EDIT_REFUSED);
        // The performer's eyes may be on the player and not on the editor.
        (request->done ? session_tell : session_tell_error)(session, text_string(&request->reply));
    }
    session_leave(session);
    return need;
}
