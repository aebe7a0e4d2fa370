// What is sounding, as JSON lines for editors and the web view. Each has a "type", and a "time" on
// the session's clock, up to about 0.1 s ahead of the sound:
//   status  as in status.h, a few times a second and after every command
//   event   "cycle", "cycles", "seconds", "voice", "value":{…}, "offset", "length"
//   firing  "cycle", "seconds", "net", "transition", "offset", "length"
//   count   "cycle", "net", "place", "count": a change in a place's tokens
//   ready   "cycle", "net", "ready":[TRANSITION]: those that could fire after a firing
// They are read off the session's own performance, so they cost the scheduler nothing, and are made
// only while somebody keeps reading. Call these as you would the session's own functions.
#pragma once
#include "live/session.h"

// Set `session` and zero the rest.
typedef struct {
    const Session *session;
    Sequencer sequencer; // its `next` is how far it has reported
    double read_at, status_at, rest_until;
    Text lines;       // the latest
    uint64_t dropped; // bytes before those
} EventStream;

// Appends the lines after `*position` (start it at 0) and moves that on. A reader that falls behind
// misses some.
void event_stream_read(EventStream *stream, uint64_t *position, Text *out);
void event_stream_tick(EventStream *stream);
// These go round each change of the session's state.
void event_stream_catch_up(EventStream *stream, Rat cycle);
void event_stream_restart(EventStream *stream);
void event_stream_free(EventStream *stream);
