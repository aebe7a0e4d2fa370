// When commands act. One that is to act at once is worked out and offered to the scheduler; one
// with --at, or a quantised edit, first waits in the session's queue.
#pragma once
#include "live/session.h"

// The host calls this that often, to do the commands whose cycle is near.
#define QUEUE_TICK_SECONDS 0.02
void queue_tick(Session *session);

// The rest are for the engine's own files.

// The next multiple of `every` that can still be met.
Rat queue_cycle_for(Session *session, Rat every);
// Takes a command that is to wait for its cycle, and zeroes it.
bool queue_add(Session *session, PendingCommand *pending, Text *messages);
void queue_remove(Session *session, PendingCommand *pending);

// Does a command at once, though after any whose cycle comes first. If `first_sounds` is given and
// the command's are not loaded, it is not done: that is set to a trial, by which to wait for them.
bool queue_run_now(Session *session, PendingCommand *pending, Trial *first_sounds, Text *messages);
// A sound that is due later than this after a command has time to load.
#define FIRST_SOUNDS_SECONDS 0.05

// How the tokens would be handed over to a version at an edit's cycle, after the pokes that wait to
// come before it. The caller frees it.
Handover *queue_forecast(const Session *session, const PendingCommand *edit,
                         const Version *version);
// How the set would go on from there without the edit. All zeros unless both have checks to
// compare.
Trial queue_forecast_unedited(const Session *session, const PendingCommand *edit);
