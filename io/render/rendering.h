// A score to sound files, in constant memory.
#pragma once
#include "io/files/sound_file.h"
#include "live/render/score.h"

// Each stem has a mixer and an open file of its own.
enum { STEMS_MAX = 200 };

typedef struct {
    const char *path;
    SoundFormat format;
    Depth stem_depth;
    size_t threads;
    bool limited;
    bool metered; // it reports the loudness
    double lufs;  // below 0, the loudness to deliver, by a limiter that takes the place of that one
    bool stems;   // beside OUT.wav, an unlimited OUT.VOICE.wav for each voice
    bool loop;    // no tails at the end: they ring over the start instead
    // Unless NULL, called now and then with the share that is done, from 0 to 1. It may show and
    // empty the messages. Returning false cancels the render.
    bool (*progress)(void *context, double share);
    void *context;
} RenderSettings;

// `source` gives the sample folders, and the text that messages quote. It adds to the messages what
// it wrote, or why it failed; older files are then as they were.
bool render_score(const Source *source, const Score *score, const RenderSettings *settings,
                  Text *messages);
