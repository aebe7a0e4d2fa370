// Sends notes, controllers and clock to a port on time, from a thread of its own. Times are seconds
// of CLOCK_MONOTONIC; what is already late is sent at once. A note's end is queued only when its
// start is sent, and cannot be cancelled, so no note can hang.
#pragma once
#include "audio/midi/event.h"

// A second of look-ahead at this many would be sixty times what a MIDI cable carries.
enum { MIDI_WAITING_MAX = 65536 };

typedef struct MidiSender MidiSender;

// `port` is as for midi_port_open. NULL on failure.
MidiSender *midi_sender_open(const char *port, Failure *failure);
// Ends every note and stops the clock first.
void midi_sender_close(MidiSender *sender);

// It sounds at `time` plus its own shift; `origin` is that time as a frame, which is exact.
// False, and dropped, if too many are waiting.
bool midi_sender_play(MidiSender *sender, const MidiEvent *event, int64_t origin, double time);
// Queues the clock pulses of a span of cycles that begins at `time`: 96 a cycle. Followers are
// started on the first whole cycle, so that their bars line up with ours.
void midi_sender_clock(MidiSender *sender, Span span, double time, double cps);
// These forget the events or pulses that were queued from then on, to be scheduled afresh.
void midi_sender_cancel(MidiSender *sender, int64_t origin);
void midi_sender_cancel_clock(MidiSender *sender, Rat cycle);
// Ends every note now and forgets those that are waiting. The clock goes on.
void midi_sender_hush(MidiSender *sender);
