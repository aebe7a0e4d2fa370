#include "io/render/tail.h"

enum { SECONDS_HEARD = 60 };

bool tail_passes(CueFeed *feed, RenderTrack *track, int64_t limit) {
    const Score *score = feed->score;
    assert(feed->mixers.count == 0 && feed->pass_start == 0 && score->rewind);
    int64_t first = MAX_OF(score->frames - (int64_t)(SECONDS_HEARD * feed->sampler.rate), 0);
    track->mixer = mixer_new((MixerSettings){.rate = feed->sampler.rate,
                                             .kernels = kernels_available(0),
                                             .threads = 1,
                                             .channels = track->channels,
                                             .cue_capacity = WAITING_CUES_AT_FIRST,
                                             .voice = EVERY_VOICE});
    VEC_PUSH(feed->mixers, track->mixer);
    feed->pass_start = -first;
    int64_t frame = 0, end = INT64_MAX;
    for (; !feed->failed && frame < end && first + frame <= limit; frame += CHUNK_FRAMES) {
        cue_feed_until(feed, frame + CHUNK_FRAMES);
        track_pull(track);
        if (first + frame + CHUNK_FRAMES >= score->frames)
            end = mixer_status(track->mixer).silent_from;
    }
    feed->pass_start = 0;
    score->rewind(score->context);
    VEC_FREE(feed->mixers);
    mixer_free(track->mixer);
    track->mixer = NULL;
    return !feed->failed && end > limit - first;
}
