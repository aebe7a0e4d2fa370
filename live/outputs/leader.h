// A clock outside the player that says where the beat is, such as Link or MIDI clock. Each is a
// struct that starts with a Leader, and a table of functions; io/backends.h lists them. One thread
// uses a leader, and its functions may wait. Times are monotonic seconds.
#pragma once
#include "engine/base/rat.h"
#include "engine/base/text.h"
#include "live/outputs/offsets.h"

typedef struct {
    bool running;
    // Unless `timed` is false, it is at `cycle` at `time`. Only the place in the bar counts.
    bool timed;
    double cycle, time, cps;
    double seconds_error, cps_error; // how far out those may well be
    // Each time that it goes to a place in the song, the count rises.
    uint64_t jumps;
    Rat jumped_to;
} BeatReading;

typedef struct Leader Leader;

typedef struct {
    const char *name; // for messages
    OffsetId offset;
    // Whether a start waits for the leader's bar to come round. If not, it comes late and catches
    // up.
    bool starts_in_phase;
    BeatReading (*read)(Leader *leader, double now, Text *messages);
    // Its tempo changes at that time. NULL if it cannot be told.
    void (*set_tempo)(Leader *leader, double cps, double time);
    // We have stopped or started, and are at that cycle at that time.
    void (*set_running)(Leader *leader, bool running, double cycle, double time);
    // Releases what it holds. The struct itself is freed for it.
    void (*close)(Leader *leader);
} LeaderBackend;

struct Leader {
    const LeaderBackend *backend;
};
