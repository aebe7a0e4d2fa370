// Walks through a performance and hands its events, timed in frames, to a sink. What comes out does
// not depend on the size of the steps. Each voice is queried on a budget of its own, so one that
// fails or runs away leaves the others playing.
#pragma once
#include "audio/schedule/automation.h"
#include "audio/schedule/following.h"

enum {
    // A voice may start this many notes at once, and this many more each second. It is already a
    // pitch and not a rhythm; beyond it, one voice could fill the queues that all share.
    ONSETS_AT_ONCE_MAX = 1024,
    ONSETS_PER_SECOND_MAX = 4096,
};

typedef struct {
    double allowance; // of notes
    int64_t allowance_frame;
    int64_t resting_until; // a frame
} VoicePace;

typedef struct {
    Performance *performance;
    Rat next; // the cycle that it has reached
    Rat end;  // no note starts from here on; invalid, as all zeros is, for never
    // The budget of a query of up to one cycle. A voice that overspends it rests for a second.
    int64_t steps_max;
    void (*failed)(void *context, uint32_t voice, const Failure *failure);
    void *context;
    VEC(Fade) fades; // for each voice, or empty
    VEC(VoicePace) paces;
    Following following;
    Automation automation;
} Sequencer;

// Hands over the events that start from `next` up to `until`.
void sequencer_advance(Sequencer *sequencer, const TempoMap *tempo, Rat until,
                       const OnsetSink *sink);
// Goes back a little way, to hand over again what has been taken back from there on.
void sequencer_rewind(Sequencer *sequencer, const TempoMap *tempo, Rat cycle);
// Whether advancing could still hand anything over.
bool sequencer_has_more(const Sequencer *sequencer);
// Forgets the notes that it has started, before it goes on from another cycle.
void sequencer_restart(Sequencer *sequencer);
// Frees what it gathered while advancing, but not the performance. It can then go on with another.
void sequencer_free(Sequencer *sequencer);
