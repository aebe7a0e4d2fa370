// A score to sound files, in constant memory.
#pragma once
#include "app/sound/score.h"
#include "io/files/sound_file.h"

// Each stem has a mixer and an open file of its own.
enum { STEMS_MAX = 200 };

typedef struct {
    const char *path;
    SoundFormat format;
    Depth stem_depth;
    size_t threads;
    bool limited;
    bool stems; // beside OUT.wav, an unlimited OUT.VOICE.wav for each voice
    bool loop;  // no tails at the end: they ring over the start instead
} RenderSettings;

// `source` gives the sample folders, and the text that messages quote. It says what it wrote, or
// complains and leaves any older files as they were.
bool render_score(const Source *source, const Score *score, const RenderSettings *settings);
