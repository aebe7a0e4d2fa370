// The deciding half of the live engine: it takes a performer's commands, gives each its cycle, and
// offers the scheduler the change. It has no thread, clock or file of its own. Its host calls
//
//   queue_tick      (live/queue.h) many times a second, to do the commands whose cycle is near;
//   live_request_step    (live/request.h) for each command that comes in;
//   check_job_take  (live/background_check.h) when it has time for a thorough check.
//
// The host makes one call on a session at a time. The scheduler may be ticked meanwhile, and the
// slow jobs that the last two hand out may run anywhere.
#pragma once
#include "live/scheduler.h"
#include "live/set_log.h"
#include "live/set_state.h"

typedef struct {
    void *context;
    double (*seconds)(void *context); // by any steady clock
    // Appends the answer to `status`.
    void (*write_status)(void *context, bool json, Text *out);
    // Called just before and after the state takes a command that acts at `cycle`.
    void (*will_change)(void *context, Rat cycle), (*has_changed)(void *context);
} SessionHost;

typedef struct {
    LiveCommand command;
    Rat at;              // invalid until it has been given a cycle
    uint64_t checked_in; // the epoch in which an edit's verdict was finished, or 0
    Text verdict;
    uint32_t song; // that an edit was made to
} PendingCommand;

typedef struct Session {
    SessionHost host;
    Scheduler *scheduler; // the caller's
    SetLog *log;          // likewise, or NULL
    SetState state;
    VEC(PendingCommand) pending; // in the order that they were asked for
    // Rises whenever the tokens' future changes, which puts every verdict out of date.
    uint64_t epoch;
    uint64_t checked_in; // the epoch in which the playing version's verdict was finished
    // The running background check should stop, because another is needed more.
    atomic_bool check_is_stale;
    uint64_t edits_begun, newest_text_accepted;
    const void *awaiting_sounds; // the request that does, if any; others wait behind it
    double effort_seconds;       // how long working out a command has lately taken
    Text verdict, last_error;
    Text messages;      // for the performer; the host takes them
    atomic_bool in_use; // only for assertions
} Session;

// `options` must outlive the session, and `version` is the one that the scheduler was opened with.
void session_open(Session *session, Scheduler *scheduler, Version *version,
                  const SourceOptions *options, SetLog *log, SessionHost host);
void session_close(Session *session);

// Adds to the messages. The second also keeps a line of them as the last error.
void session_tell(Session *session, const char *lines);
void session_tell_error(Session *session, const char *lines);
// Returns the messages so far, the scheduler's among them. The caller frees them.
Text session_take_messages(Session *session);

// For the engine's own files.

void pending_free(PendingCommand *pending);
void session_hear_scheduler(Session *session);
static inline double session_seconds(const Session *session) {
    return session->host.seconds(session->host.context);
}
// These go round each call from the host, to assert that there is no other.
static inline void session_enter(Session *session) {
    assert(!atomic_exchange(&session->in_use, true)), (void)session;
}
static inline void session_leave(Session *session) {
    assert(atomic_exchange(&session->in_use, false)), (void)session;
}
static inline void session_outdate_verdicts(Session *session) {
    session->epoch++;
    session->check_is_stale = true;
}
