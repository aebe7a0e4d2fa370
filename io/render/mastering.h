// Brings a whole mix to a loudness. The mix waits in a temporary file, while gains are tried until
// one gives that loudness through a limiter that holds the true peak under a ceiling.
#pragma once
#include "io/render/loudness.h"

#include <stdio.h>

typedef struct {
    FILE *mix; // interleaved stereo floats
    int64_t frames, rate;
    bool loops; // then its end is limited as if its start came next
    double lufs, ceiling;
    // Takes the result a stretch at a time. Trials call it with no frames. False stops the work.
    bool (*write)(void *context, const float *frames, size_t count);
    void *context;
} Mastering;

// `result` is the mix's own loudness to begin with. False if `write` was, or else with a failure.
bool master_mix(const Mastering *mastering, Loudness *result, Failure *failure);
