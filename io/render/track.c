#include "io/render/track.h"

#include "dsl/messages.h"

#include <errno.h>

#include <assert.h>

void track_open(RenderTrack *track, size_t channels) {
    track->channels = channels;
    track->chunk = NEW(float, CHUNK_FRAMES *channels);
    track->seam = NEW(float, SEAM_FRAMES *channels);
}

void track_close(RenderTrack *track) {
    audio_file_abandon(&track->file);
    VEC_FREE(track->messages);
    free(track->chunk);
    free(track->seam);
}

void track_pull(RenderTrack *track) {
    mixer_pull(track->mixer, track->chunk, CHUNK_FRAMES);
}

static void join_seam(RenderTrack *track, int64_t frame, Excerpt excerpt) {
    int64_t length = MIN_OF(SEAM_FRAMES, excerpt.end - excerpt.first);
    for (int64_t n = 0; n < length; n++) {
        int64_t before = excerpt.first - length + n - frame,
                last = excerpt.end - length + n - frame;
        float *seam = track->seam + (size_t)n * track->channels;
        if (before >= 0 && before < CHUNK_FRAMES)
            memcpy(seam, track->chunk + (size_t)before * track->channels,
                   track->channels * sizeof *seam);
        for (size_t side = 0; side < track->channels && last >= 0 && last < CHUNK_FRAMES; side++) {
            float *value = &track->chunk[(size_t)last * track->channels + side];
            *value += (seam[side] - *value) * (float)(n + 1) / (float)length;
        }
    }
}

void track_write(RenderTrack *track, int64_t frame, Excerpt excerpt) {
    assert(frame % CHUNK_FRAMES == 0 && excerpt.first <= excerpt.end);
    assert(!excerpt.loops || excerpt.first >= excerpt.end - excerpt.first);
    if (excerpt.loops)
        join_seam(track, frame, excerpt);
    int64_t first = MAX_OF(excerpt.first - frame, 0),
            end = MIN_OF(excerpt.end - frame, CHUNK_FRAMES);
    if (first >= end)
        return;
    size_t count = (size_t)(end - first);
    const float *frames = track->chunk + (size_t)first * track->channels;
    assert(track->unmeasured_count == 0 && (track->channels == 2 || !track->meter));
    track->unmeasured_count = track->meter ? count : 0;
    memcpy(track->unmeasured, frames, track->unmeasured_count * sizeof track->unmeasured[0]);
    if (!track->unmastered) {
        track->failed |= !audio_file_write(&track->file, frames, count, &track->messages);
    } else if (fwrite(frames, sizeof track->unmeasured[0], count, track->unmastered) != count) {
        message_error(&track->messages, "cannot keep the mix in a temporary file: %s",
                      strerror(errno));
        track->failed = true;
    }
}

void track_measure(RenderTrack *track) {
    if (track->unmeasured_count > 0)
        loudness_meter_add(track->meter, track->unmeasured[0], track->unmeasured_count);
    track->unmeasured_count = 0;
}
