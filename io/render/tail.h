// How long a render will go on after its score, found without rendering the whole.
#pragma once
#include "io/render/track.h"
#include "live/render/cue_feed.h"

// Whether the notes of the score's last minute still sound at frame `limit`. An earlier note may
// too, unseen. The feed must be unused and its score able to rewind, and it is left so. If the
// score fails, so has the feed. The track is open and has no mixer; nothing is written to it.
bool tail_passes(CueFeed *feed, RenderTrack *track, int64_t limit);
