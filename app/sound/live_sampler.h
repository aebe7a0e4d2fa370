// Sends onsets to the audio thread without ever waiting for the disk. A note whose sound is still
// loading is kept, and goes when the sound arrives, unless that is too late.
#pragma once
#include "app/source.h"
#include "audio/realtime/stream.h"
#include "audio/sampler.h"
#include "engine/value/store.h"

typedef struct {
    Onset onset;
    ControlSet controls;
} WaitingOnset;

typedef struct {
    Sampler sampler;
    const Source *source;
    Diagnostics diagnostics;
    Stream *stream;
    VEC(WaitingOnset) waiting;
    Store *texts; // of their controls
} LiveSampler;

// Complains when it returns false. One that is all zeros may be closed.
bool live_sampler_open(LiveSampler *live, const Source *source, Stream *stream, double rate);
void live_sampler_close(LiveSampler *live);

void live_sampler_play(LiveSampler *live, const Onset *onset);
// Tries the waiting notes again, and prints what loading has had to say.
void live_sampler_poll(LiveSampler *live);
// Forgets the waiting notes whose origin is at or after `frame`.
void live_sampler_forget(LiveSampler *live, int64_t frame);
