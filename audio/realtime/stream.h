// All that the audio thread may touch. Cues reach it through one ring, frames leave for a recording
// through another, and it reports through atomic counters.
#pragma once
#include "audio/mix/mixer.h"

typedef struct Stream Stream;

// With `tapped`, every frame played can be read back, and must be within a few seconds.
Stream *stream_new(double rate, size_t channels, bool limited, bool tapped);
size_t stream_channels(const Stream *stream);
void stream_free(Stream *stream);
// Before any pull: the device may take this many frames in a rush of callbacks, as it fills its
// buffer. Until the first cue, the safe frame allows for that, so that the opening note is not
// lost.
void stream_expect_burst(Stream *stream, int64_t frames);

// The audio callback's whole job. It takes no lock, allocates nothing, makes no system call and
// touches no fresh page.
void stream_pull(Stream *stream, float *frames, size_t count);

// The rest are for one other thread.

// A retraction and all that follows it are held back until stream_commit, and then reach the audio
// thread together. What the ring has no room for goes at a later commit, so call that often. Only
// notes and glides are ever dropped, once seconds' worth are waiting, and they are counted.
void stream_send(Stream *stream, const Cue *cue);
void stream_commit(Stream *stream);
// Returns how many interleaved frames it gave. The first ever is frame 0.
size_t stream_read_tap(Stream *stream, float *frames, size_t count);

typedef struct {
    int64_t pulled;      // frames handed to the device
    int64_t safe_frame;  // a cue sent now for this frame or a later one is on time
    int64_t silent_from; // INT64_MAX while anything sounds or waits
    int64_t notes, late, dropped;
    int64_t frames_not_tapped; // because the tap was not read in time
} StreamStatus;

StreamStatus stream_status(Stream *stream);
