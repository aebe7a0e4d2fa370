#include "audio/realtime/stream.h"

#include "audio/realtime/ring.h"

enum {
    // What two voices at their limit send between two callbacks, with room to spare.
    RING_CUES = 4096,
    // Seconds of the densest music, scheduled ahead.
    WAITING_CUES = 16384,
    // Room beyond that, so that a hush is never turned away for the notes that it would silence.
    SPARE_CUES = 256,
    // Five seconds, for a disk that stalls.
    TAP_FRAMES = 1 << 18,
};

struct Stream {
    Mixer *mixer;
    Ring cues, tap;
    bool tapped;
    int64_t reach, burst;
    // The sender's own.
    VEC(Cue) backlog; // what the ring had no room for, then what awaits stream_commit
    int64_t sent, refused;
    // The audio thread's reports.
    _Atomic int64_t pulled, longest_pull, silent_from, received, waiting;
    _Atomic int64_t notes, late, dropped, frames_not_tapped;
};

Stream *stream_new(double rate, size_t channels, bool limited, bool tapped) {
    Stream *stream = NEW(Stream, 1);
    stream->mixer = mixer_new((MixerSettings){.rate = rate,
                                              .kernels = kernels_available(0),
                                              .threads = 1,
                                              .cue_capacity = WAITING_CUES + SPARE_CUES,
                                              .voice = EVERY_VOICE,
                                              .limited = limited,
                                              .channels = channels});
    ring_init(&stream->cues, sizeof(Cue), RING_CUES);
    ring_init(&stream->tap, channels * sizeof(float), tapped ? TAP_FRAMES : 1);
    mixer_prefault(stream->mixer);
    memory_prefault(stream->tap.items, stream->tap.capacity * stream->tap.item_size);
    stream->tapped = tapped;
    stream->reach = (int64_t)mixer_reach(stream->mixer);
    return stream;
}

size_t stream_channels(const Stream *stream) {
    return stream->tap.item_size / sizeof(float);
}

void stream_free(Stream *stream) {
    mixer_free(stream->mixer);
    ring_free(&stream->cues);
    ring_free(&stream->tap);
    VEC_FREE(stream->backlog);
    free(stream);
}

void stream_expect_burst(Stream *stream, int64_t frames) {
    stream->burst = frames;
}

static bool may_be_dropped(const Cue *cue) {
    return cue->kind == CUE_NOTE || cue->kind == CUE_GLIDE;
}

// Otherwise one small callback in a few would have to make a whole block.
static bool works_ahead(const Stream *stream) {
    return stream->longest_pull < BLOCK_FRAMES;
}

void stream_pull(Stream *stream, float *frames, size_t count) {
    // First, so that the count keeps time with the device and not with the work.
    stream->longest_pull = MAX_OF(stream->longest_pull, (int64_t)count);
    stream->pulled += (int64_t)count;
    // Counted once, so that a batch is taken whole or not at all.
    size_t received = ring_waiting(&stream->cues);
    for (size_t i = 0; i < received; i++) {
        Cue cue;
        ring_read(&stream->cues, &cue, 1);
        if (may_be_dropped(&cue) && mixer_status(stream->mixer).waiting >= WAITING_CUES)
            stream->dropped++;
        else
            mixer_add(stream->mixer, &cue);
    }
    mixer_pull(stream->mixer, frames, count);
    if (works_ahead(stream))
        mixer_work_ahead(stream->mixer);
    if (stream->tapped)
        stream->frames_not_tapped += (int64_t)(count - ring_write(&stream->tap, frames, count));
    MixerStatus status = mixer_status(stream->mixer);
    stream->silent_from = status.silent_from;
    stream->notes = (int64_t)status.notes;
    stream->late = (int64_t)status.late;
    stream->waiting = (int64_t)status.waiting;
    stream->received += (int64_t)received;
}

static size_t publish(Stream *stream, const Cue *cues, size_t count) {
    // In this order, so that a callback between the two readings can only make the sum too large.
    int64_t unreceived = stream->sent - stream->received;
    size_t waiting = (size_t)(unreceived + stream->waiting);
    for (size_t i = 0; i < MIN_OF(count, RING_CUES); i++)
        mixer_prefault_for(stream->mixer, &cues[i], waiting + i + 1);
    size_t sent = ring_write(&stream->cues, cues, count);
    stream->sent += (int64_t)sent;
    return sent;
}

void stream_send(Stream *stream, const Cue *cue) {
    if (cue->kind != CUE_RETRACT && stream->backlog.count == 0 && publish(stream, cue, 1) == 1)
        return;
    if (may_be_dropped(cue) && stream->backlog.count >= WAITING_CUES)
        stream->refused++;
    else
        VEC_PUSH(stream->backlog, *cue);
}

void stream_commit(Stream *stream) {
    if (stream->backlog.count == 0)
        return;
    Cue *cues = stream->backlog.items;
    size_t sent = publish(stream, cues, stream->backlog.count);
    stream->backlog.count -= sent;
    memmove(cues, cues + sent, stream->backlog.count * sizeof *cues);
}

size_t stream_read_tap(Stream *stream, float *frames, size_t count) {
    return ring_read(&stream->tap, frames, count);
}

StreamStatus stream_status(Stream *stream) {
    bool all_received = stream->received == stream->sent && stream->backlog.count == 0;
    StreamStatus status = {.pulled = stream->pulled};
    // The next callback may start before the cue is in the ring, and it makes whole blocks.
    int64_t reached = status.pulled + stream->longest_pull + stream->reach - 1;
    if (works_ahead(stream))
        reached += BLOCK_FRAMES;
    if (stream->sent == 0)
        reached += stream->burst;
    status.safe_frame = reached - reached % BLOCK_FRAMES;
    status.silent_from = all_received ? stream->silent_from : INT64_MAX;
    status.notes = stream->notes;
    status.late = stream->late;
    status.dropped = stream->dropped + stream->refused;
    status.frames_not_tapped = stream->frames_not_tapped;
    return status;
}
