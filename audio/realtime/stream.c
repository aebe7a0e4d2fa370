#include "audio/realtime/stream.h"

#include "audio/realtime/ring.h"

enum {
    // What two voices at their limit send between two callbacks, with room to spare.
    RING_CUES = 4096,
    // Seconds of the densest music, scheduled ahead.
    WAITING_CUES = 16384,
    // Five seconds, for a disk that stalls.
    TAP_FRAMES = 1 << 18,
};

struct Stream {
    Mixer *mixer;
    Ring cues, tap;
    bool tapped;
    int64_t reach;
    // The sender's own.
    VEC(Cue) batch;
    int64_t sent, refused;
    // The audio thread's reports.
    _Atomic int64_t pulled, pull_start, longest_pull, silent_from, received;
    _Atomic int64_t notes, late, dropped, frames_not_tapped;
};

Stream *stream_new(double rate, bool limited, bool tapped) {
    Stream *stream = NEW(Stream, 1);
    stream->mixer = mixer_new((MixerSettings){.rate = rate,
                                              .kernels = kernels_available(0),
                                              .threads = 1,
                                              .cue_capacity = WAITING_CUES,
                                              .voice = EVERY_VOICE,
                                              .limited = limited});
    ring_init(&stream->cues, sizeof(Cue), RING_CUES);
    ring_init(&stream->tap, 2 * sizeof(float), tapped ? TAP_FRAMES : 1);
    stream->tapped = tapped;
    stream->reach = (int64_t)mixer_reach(stream->mixer);
    return stream;
}

void stream_free(Stream *stream) {
    mixer_free(stream->mixer);
    ring_free(&stream->cues);
    ring_free(&stream->tap);
    VEC_FREE(stream->batch);
    free(stream);
}

void stream_pull(Stream *stream, float *frames, size_t count) {
    // First, so that the count keeps time with the device and not with the work.
    stream->pull_start = stream->pulled;
    stream->longest_pull = MAX_OF(stream->longest_pull, (int64_t)count);
    stream->pulled += (int64_t)count;
    // Counted once, so that a batch is taken whole or not at all.
    size_t received = ring_waiting(&stream->cues);
    for (size_t i = 0; i < received; i++) {
        Cue cue;
        ring_read(&stream->cues, &cue, 1);
        mixer_add(stream->mixer, &cue);
    }
    mixer_pull(stream->mixer, frames, count);
    if (stream->tapped)
        stream->frames_not_tapped += (int64_t)(count - ring_write(&stream->tap, frames, count));
    MixerStatus status = mixer_status(stream->mixer);
    stream->silent_from = status.silent_from;
    stream->notes = (int64_t)status.notes;
    stream->late = (int64_t)status.late;
    stream->dropped = (int64_t)status.dropped;
    stream->received += (int64_t)received;
}

static void publish(Stream *stream, const Cue *cues, size_t count) {
    size_t sent = ring_write(&stream->cues, cues, count);
    stream->sent += (int64_t)sent;
    stream->refused += (int64_t)(count - sent);
}

void stream_send(Stream *stream, const Cue *cue) {
    if (stream->batch.count > 0 || cue->kind == CUE_RETRACT)
        VEC_PUSH(stream->batch, *cue);
    else
        publish(stream, cue, 1);
}

void stream_commit(Stream *stream) {
    if (stream->batch.count > 0)
        publish(stream, stream->batch.items, stream->batch.count);
    stream->batch.count = 0;
}

size_t stream_read_tap(Stream *stream, float *frames, size_t count) {
    return ring_read(&stream->tap, frames, count);
}

StreamStatus stream_status(Stream *stream) {
    bool all_received = stream->received == stream->sent;
    StreamStatus status = {.pulled = stream->pulled, .pull_start = stream->pull_start};
    // The next callback may start before the cue is in the ring, and it makes whole blocks.
    int64_t reached = status.pulled + stream->longest_pull + stream->reach - 1;
    status.safe_frame = reached - reached % BLOCK_FRAMES;
    status.silent_from = all_received ? stream->silent_from : INT64_MAX;
    status.notes = stream->notes;
    status.late = stream->late;
    status.dropped = stream->dropped + stream->refused;
    status.frames_not_tapped = stream->frames_not_tapped;
    return status;
}
