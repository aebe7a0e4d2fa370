// The playing side of a set: where it has got to, at what tempo, and who is heard. Playing live and
// rendering a log both drive one of these, so they give the same events.
#pragma once
#include "app/live/lineage.h"
#include "audio/schedule/sequencer.h"

// How a set goes on from cycle `at`.
typedef struct {
    Rat at;
    Generation next; // its performance is NULL if the nets go on as they are
    bool needs_past;
    VEC(bool) audible; // for each voice
    Rat cps;
    Rat seek_to; // invalid unless it jumps
    bool paused, hushes;
    float knobs[KNOB_COUNT];
} Change;

typedef struct {
    Lineage lineage;
    Sequencer sequencer;
    TempoMap tempo;
    Rat floor;           // no change can come before this cycle
    int64_t first_frame; // events before it are not handed over
    bool paused;
    VEC(bool) audible;
    float knobs[KNOB_COUNT];
    KeySet *voice_names; // numbers each voice once for the whole set; the caller's
    OnsetSink sink;
} Transport;

// Little enough that a runaway voice is stopped before the others miss a note.
enum { LIVE_STEPS_MAX = 200000 };

// Cycle 0 falls on `frame`. The transport must stay where it is. `end` may be invalid.
void transport_open(Transport *transport, Edition *edition, int64_t rate, int64_t frame, Rat end,
                    KeySet *voice_names, OnsetSink sink);
void transport_close(Transport *transport);

static inline const Source *transport_source(const Transport *transport) {
    return &VEC_LAST(transport->lineage).edition->source;
}

// Hands over the events before that cycle.
void transport_advance(Transport *transport, Rat until);
// Hands over those before `change->at`, which must be all that the sink now has, and takes the
// change's performance. `frame` is when it happens.
void transport_take(Transport *transport, Change *change, int64_t frame);

void change_free(Change *change);
