// The playing side of a set: where it has got to, at what tempo, and who is heard. Playing live and
// rendering a log both drive one of these, so they give the same events.
#pragma once
#include "audio/schedule/tempo_pattern.h"
#include "live/deck.h"

// What is brought forward sounds together with what came before it, so that is kept short.
enum { NUDGE_EARLIER_MILLISECONDS_MAX = 100, NUDGE_LATER_MILLISECONDS_MAX = 20000 };

// How a set goes on from cycle `at`.
typedef struct {
    Rat at;
    Generation next; // its performance is NULL if the nets go on as they are
    bool needs_past;
    VEC(bool) audible; // for each voice
    VEC(Fade) fades;   // likewise, or empty
    Generation once;   // one cycle of it is played, if it has a performance
    // If it `retimes`, the tempo goes to `cps`, over `cycles` if there are any.
    Rat cps, cycles;
    bool retimes, follows_tempo;
    Rat seek_to;      // invalid unless it jumps
    bool starts_song; // it jumps to 0, and the last song fades out over `cycles`
    double nudge;     // seconds by which all from here on is later
    bool paused, hushes;
    float knobs[KNOB_COUNT];
} TransportChange;

typedef struct {
    History history;
    Sequencer sequencer;
    TempoMap tempo;
    TempoSteps tempo_steps;
    Decks decks;
    uint64_t decks_made;
    Rat end;      // the cycle at which the set stops, or invalid
    Rat floor;    // no change can come before this cycle
    int64_t seam; // while taking back, the frame of the change; else 0
    bool paused;
    VoiceRouting routing;
    float knobs[KNOB_COUNT];
    KeySet *voice_names; // numbers each voice once for the whole set; the caller's
    OnsetSink sink;
    // The host may set these, which are given the sequencer's context. The first is called before
    // and after a deck's events, which have another source. The second is told each span as it is
    // played, before its events.
    void (*switch_source)(void *context, const Source *from, const Source *to);
    void (*will_play)(void *context, Span span);
} Transport;

// What a voice may spend on each stretch of this length. It is little enough that a runaway is
// stopped before the others miss a note.
enum { LIVE_STEPS_MAX = 200000 };
#define LIVE_STEPS_SECONDS 0.05

// Cycle 0 falls on `frame`. The transport must stay where it is. `end` may be invalid.
void transport_open(Transport *transport, Version *version, int64_t rate, int64_t frame, Rat end,
                    KeySet *voice_names, OnsetSink sink);
void transport_close(Transport *transport);

static inline const Source *transport_source(const Transport *transport) {
    return &VEC_LAST(transport->history).version->source;
}

// The first cycle on the tempo's grid that is not before that frame.
Rat transport_cycle_at(Transport *transport, int64_t frame);
// Hands over the events before that cycle.
void transport_advance(Transport *transport, Rat until);
// Goes back to a cycle that it has reached, once the sink has dropped all whose origin is on that
// cycle's frame or later.
void transport_take_back(Transport *transport, Rat cycle, int64_t frame);
// Hands over those before `change->at`, which must be all that the sink now has, and takes the
// change's performance. `frame` is when it happens.
void transport_take(Transport *transport, TransportChange *change, int64_t frame);

void change_free(TransportChange *change);
