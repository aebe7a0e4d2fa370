// Keeps mixers supplied with a score's cues, waiting for sounds as they load.
#pragma once
#include "audio/mix/mixer.h"
#include "audio/sampler.h"
#include "live/render/score.h"

// The seconds that a score works ahead, at the most notes that a dozen voices may start.
// A mixer starts with room for fewer, since each stem has one, and grows as it must.
enum { WAITING_CUES = 1 << 18, WAITING_CUES_AT_FIRST = 1 << 8 };

typedef struct {
    const Score *score;
    const Source *source;
    Text *messages;
    Sampler sampler;
    Diagnostics diagnostics;
    VEC(Mixer *) mixers;
    int64_t
        pass_start; // where the score's frame 0 is, this time through it; below 0, it skips notes
    int64_t passes_left;  // after this one
    int64_t only_pass_at; // if above 0, only the pass that starts at this frame sounds
    bool failed;          // and has said why
} CueFeed;

// Opens the source's sample folders for a feed whose score and messages are set.
bool cue_feed_open(CueFeed *feed, const Source *source, double rate, const SoundDecoder *decoder);
// Gives the mixers all that they need to be pulled as far as `frame`.
void cue_feed_until(CueFeed *feed, int64_t frame);
