// OSC messages that have been scheduled but not yet sent, and so can still be taken back.
#pragma once
#include "audio/schedule/frame_clock.h"
#include "audio/schedule/onset.h"
#include "io/osc/osc_link.h"

typedef struct {
    OscLink *link;
    char *path;
    lo_message message;
    FrameTime time;
    int64_t origin;
    double shift; // seconds added to its timetag
} Letter;

// All zeros is an empty one.
typedef struct {
    VEC(Letter) letters;
    int64_t sent_until; // a frame
} OscOutbox;

// It takes the message, and copies the path.
void osc_outbox_add(OscOutbox *outbox, OscLink *link, const char *path, lo_message message,
                    const Onset *onset, double shift);
// Sends those whose origin or time is before `until`, unless that time is well past.
void osc_outbox_send(OscOutbox *outbox, const FrameClock *clock, int64_t until);
// Forgets those whose origin is at or after `frame`.
void osc_outbox_retract(OscOutbox *outbox, int64_t frame);
void osc_outbox_free(OscOutbox *outbox);
