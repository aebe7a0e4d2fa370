// An output that sends OSC bundles. It holds each message until shortly before its time, because
// one that has been sent cannot be taken back. SuperDirt's output and the plain one are built on
// it.
#pragma once
#include "io/osc/osc_link.h"
#include "live/outputs/backend.h"

typedef struct {
    char *path;
    lo_message message;
    FrameTime time;
    int64_t origin;
    double shift; // seconds added to its timetag
    OffsetId offset;
} HeldMessage;

// Set the first three fields and zero the rest.
typedef struct {
    Output output;
    OscLink *link;
    double lead; // seconds before its time that a message is sent
    VEC(HeldMessage) held;
    int64_t sent_until;   // all that is before this frame has gone
    int64_t handed_until; // the frame after the latest origin so far
    int64_t sent_when_retracted, handed_when_retracted;
} OscSender;

// The onset's voice and timing, then `controls` as names and values. The caller owns the message.
lo_message osc_message_of(const Onset *onset, const ControlSet *controls);
// Takes the message, and copies the path.
void osc_sender_hold(OscSender *sender, const char *path, lo_message message, const Onset *onset,
                     double shift);

// The back end's functions. The first plays only onsets with an `osc` address, just as they are.
bool osc_sender_play(Output *output, const Onset *onset);
void osc_sender_stop(Output *output, const Cue *cue);
void osc_sender_retract(Output *output, int64_t frame, Rat cycle);
void osc_sender_commit(Output *output);
int64_t osc_sender_earliest(const Output *output);
void osc_sender_close(Output *output);

#define OSC_SENDER_FUNCTIONS                                                                       \
    .stop = osc_sender_stop, .retract = osc_sender_retract, .commit = osc_sender_commit,           \
    .earliest = osc_sender_earliest, .close = osc_sender_close
