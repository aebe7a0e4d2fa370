#include "live/session.h"

// What a terminal that has stopped reading may be owed.
enum { MESSAGE_BYTES_MAX = 1 << 20 };

void pending_free(PendingCommand *pending) {
    command_free(&pending->command);
    VEC_FREE(pending->verdict);
}

void session_open(Session *session, Scheduler *scheduler, Version *version,
                  const SourceOptions *options, SetLog *log, SessionHost host) {
    *session = (Session){.host = host, .scheduler = scheduler, .log = log, .epoch = 1};
    set_state_open(&session->state, version, options);
}

void session_close(Session *session) {
    assert(!session->in_use && !session->awaiting_sounds);
    VEC_EACH (pending, session->pending)
        pending_free(pending);
    VEC_FREE(session->pending);
    set_state_close(&session->state);
    VEC_FREE(session->messages);
    VEC_FREE(session->last_error);
    VEC_FREE(session->verdict);
}

void session_tell(Session *session, const char *lines) {
    if (session->messages.count < MESSAGE_BYTES_MAX)
        text_add(&session->messages, lines);
}

void session_tell_error(Session *session, const char *lines) {
    session_tell(session, lines);
    // Warnings may come before it.
    const char *error = strstr(lines, ": error: ");
    while (error && error > lines && error[-1] != '\n')
        error--;
    lines = error ? error : lines;
    session->last_error.count = 0;
    text_append(&session->last_error, lines, strcspn(lines, "\n"));
}

void session_hear_scheduler(Session *session) {
    Text said = scheduler_take_messages(session->scheduler, &session->messages);
    if (said.count > 0)
        session_tell_error(session, said.items);
    VEC_FREE(said);
}

Text session_take_messages(Session *session) {
    session_hear_scheduler(session);
    Text messages = session->messages;
    session->messages = (Text){0};
    return messages;
}
