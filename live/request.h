// A command on its way into a session. Most are done in one step. An edit must first be compiled
// and tried, which is slow, so the session hands those jobs back to its host:
//
//   live_request_open(&request, words, count, text);
//   while ((need = live_request_step(session, &request)) != REQUEST_ANSWERED)
//       if (need == REQUEST_HAS_JOB)
//           live_request_run_job(&request); // on any thread, while the session goes on
//   live_request_free(&request);
#pragma once
#include "live/session.h"

typedef enum {
    REQUEST_ANSWERED,
    REQUEST_HAS_JOB,
    REQUEST_WAITS, // for sounds to load: step it again in REQUEST_WAIT_SECONDS
} RequestNeed;

#define REQUEST_WAIT_SECONDS 0.001

typedef enum { REQUEST_NEW, REQUEST_COMPILING, REQUEST_TRYING, REQUEST_READY } RequestPhase;

typedef struct {
    bool done;  // once it is answered: whether it was done or queued, and not refused
    Text reply; // the answer, or the reason
    // The rest is the engine's.
    RequestPhase phase;
    PendingCommand pending;
    bool edits;
    uint64_t turn; // numbers edits as they arrived, since a slow one can be overtaken
    Version *base; // what an edit is compiled against
    const SourceOptions *options;
    Outputs *outputs;
    Strings overrides;
    Trial trial, unedited, first_sounds;
    double wait_until;
} LiveRequest;

// `words` are those of `petrichor send`, and `text` is for `eval`, else NULL. Both are copied.
void live_request_open(LiveRequest *request, const char *const *words, size_t count,
                       const Text *text);
// Once begun, a request must be stepped until it is answered.
RequestNeed live_request_step(Session *session, LiveRequest *request);
void live_request_run_job(LiveRequest *request);
void live_request_free(LiveRequest *request);
