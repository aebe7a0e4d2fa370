// What an output and a clock have to provide. Each is a struct that starts with an Output or a
// Clock, and a table of functions. io/backends.h lists those that the player can use.
#pragma once
#include "audio/realtime/stream.h"
#include "audio/schedule/frame_clock.h"
#include "live/outputs/outputs.h"

typedef struct Output Output;

// All but `play` may be NULL, and none may wait. The functions of outputs.h with like names say
// what they are for.
typedef struct {
    // Outputs are offered an onset in turn. Returns true to keep it from those that come later.
    bool (*play)(Output *output, const Onset *onset);
    void (*glide)(Output *output, const Onset *onset);
    void (*desk)(Output *output, const DeskChange *change);
    // A hush, or a fade-out.
    void (*stop)(Output *output, const Cue *cue);
    void (*retract)(Output *output, int64_t frame, Rat cycle);
    void (*commit)(Output *output);
    void (*poll)(Output *output);
    int64_t (*earliest)(const Output *output);
    void (*pulse)(Output *output, Span span, FrameTime begin, Rat cps);
    // Gets ready to play the onset, and returns as `play` would. Clears `ready` while it loads.
    bool (*load)(Output *output, const Onset *onset, bool wait, bool *ready);
    bool (*open_folders)(Output *output, const Strings *folders, Failure *failure);
    void (*set_folders)(Output *output, const Strings *folders);
    bool (*is_sounding)(const Output *output);
    // Releases what it holds. The struct itself is freed for it.
    void (*close)(Output *output);
} OutputBackend;

struct Output {
    const OutputBackend *backend;
    Outputs *outputs; // set by outputs_add
};

typedef struct Clock Clock;

typedef struct {
    // The frame that is being heard now.
    int64_t (*now)(const Clock *clock);
    // These may be NULL. `poll` keeps `frames` true.
    void (*poll)(Clock *clock);
    void (*status)(const Clock *clock, OutputStatus *status);
    void (*close)(Clock *clock);
} ClockBackend;

struct Clock {
    const ClockBackend *backend;
    FrameClock frames; // the rate, and when each frame is heard
    Stream *stream;    // whose frames it counts, or NULL
};

// For a host: make the set, add outputs in the order of their turns, and give it its clock. The set
// owns them from then on.
Outputs *outputs_new(void);
void outputs_add(Outputs *outputs, Output *output);
void outputs_set_clock(Outputs *outputs, Clock *clock);
void outputs_set_leader(Outputs *outputs, Leader *leader);

// For an output: the frames by which that offset brings it forward, or 0.
int64_t outputs_advance(const Outputs *outputs, OffsetId id);
// For an output: adds a warning to the diagnostics, unless the same one has been given before.
void outputs_warn_once(Outputs *outputs, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
