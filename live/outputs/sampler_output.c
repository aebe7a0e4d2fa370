#include "live/outputs/sampler_output.h"

#include "audio/sampler.h"
#include "engine/value/store.h"
#include "live/outputs/backend.h"

// Only a disk that has stalled keeps this many waiting, and by then they are too late.
enum { WAITING_MAX = 512 };

typedef struct {
    Onset onset;
    ControlSet controls;
} WaitingOnset;

typedef struct {
    Output output;
    Stream *stream;
    Sampler sampler;
    VEC(WaitingOnset) waiting;
    Store *texts; // of their controls
} SamplerOutput;

// Forgets the waiting notes whose origin is at or after `frame`.
static void forget(SamplerOutput *live, int64_t frame) {
    size_t kept = 0;
    VEC_EACH (waiting, live->waiting)
        if (waiting->onset.origin < frame)
            live->waiting.items[kept++] = *waiting;
    live->waiting.count = kept;
    if (kept > 0 || !live->texts)
        return;
    store_free(live->texts);
    live->texts = NULL;
}

// False if its sound is still loading.
static bool try_to_play(SamplerOutput *live, const Onset *onset) {
    Cue cue;
    CueResult result = sampler_cue(&live->sampler, onset, false, &cue);
    if (result == CUE_MADE)
        stream_send(live->stream, &cue);
    return result != CUE_LOADING;
}

static void keep_waiting(SamplerOutput *live, const Onset *onset) {
    if (!live->texts)
        live->texts = store_new(NULL);
    // The copy must outlast the query, and even the piece.
    WaitingOnset copy = {*onset, *onset->controls};
    copy.onset.at = NOWHERE;
    copy.onset.voice_name = "";
    copy.controls.custom_count = 0;
    for (ControlId id = 0; id < CONTROL_COUNT; id++)
        if (controls_have(&copy.controls, id) && control_type(id) == CONTROL_TAKES_TEXT)
            copy.controls.values[id] =
                store_string(live->texts, value_string(copy.controls.values[id]));
    VEC_PUSH(live->waiting, copy);
}

static bool play(Output *output, const Onset *onset) {
    SamplerOutput *live = (SamplerOutput *)output;
    if (!try_to_play(live, onset) && live->waiting.count < WAITING_MAX)
        keep_waiting(live, onset);
    return !controls_go_elsewhere(onset->controls);
}

static void retry_waiting(Output *output) {
    SamplerOutput *live = (SamplerOutput *)output;
    size_t kept = 0;
    VEC_EACH (waiting, live->waiting) {
        waiting->onset.controls = &waiting->controls;
        if (!try_to_play(live, &waiting->onset))
            live->waiting.items[kept++] = *waiting;
    }
    live->waiting.count = kept;
    if (kept == 0)
        forget(live, INT64_MIN);
    sampler_report(&live->sampler);
}

static void desk(Output *output, const DeskChange *change) {
    Cue cue = cue_for_desk(change);
    stream_send(((SamplerOutput *)output)->stream, &cue);
}

static void glide(Output *output, const Onset *onset) {
    SamplerOutput *live = (SamplerOutput *)output;
    Cue cue = sampler_glide(&live->sampler, onset);
    stream_send(live->stream, &cue);
}

static void stop(Output *output, const Cue *cue) {
    forget((SamplerOutput *)output, cue->frame);
    stream_send(((SamplerOutput *)output)->stream, cue);
}

static void retract(Output *output, int64_t frame, Rat cycle) {
    (void)cycle;
    stop(output, &(Cue){.kind = CUE_RETRACT, .frame = frame});
}

static void commit(Output *output) {
    stream_commit(((SamplerOutput *)output)->stream);
}

static int64_t earliest(const Output *output) {
    return stream_status(((const SamplerOutput *)output)->stream).safe_frame;
}

static bool load(Output *output, const Onset *onset, bool wait, bool *ready) {
    *ready &= sampler_prepare(&((SamplerOutput *)output)->sampler, onset, wait);
    return !controls_go_elsewhere(onset->controls);
}

static bool open_folders(Output *output, const Strings *folders, Failure *failure) {
    return sampler_open_folders(&((SamplerOutput *)output)->sampler, folders, failure);
}

static void set_folders(Output *output, const Strings *folders) {
    sampler_change_folders(&((SamplerOutput *)output)->sampler, folders);
}

static bool is_sounding(const Output *output) {
    const SamplerOutput *live = (const SamplerOutput *)output;
    return live->waiting.count > 0 ||
           stream_status(live->stream).silent_from > outputs_now(output->outputs);
}

static void close_sampler(Output *output) {
    SamplerOutput *live = (SamplerOutput *)output;
    forget(live, INT64_MIN);
    VEC_FREE(live->waiting);
    sampler_close(&live->sampler);
}

bool sampler_output_add(Outputs *outputs, Stream *stream, double rate, const SoundDecoder *decoder,
                        const Strings *folders, Failure *failure) {
    static const OutputBackend backend = {.play = play,
                                          .glide = glide,
                                          .desk = desk,
                                          .stop = stop,
                                          .retract = retract,
                                          .commit = commit,
                                          .poll = retry_waiting,
                                          .earliest = earliest,
                                          .load = load,
                                          .open_folders = open_folders,
                                          .set_folders = set_folders,
                                          .is_sounding = is_sounding,
                                          .close = close_sampler};
    SamplerOutput *live = NEW(SamplerOutput, 1);
    *live = (SamplerOutput){{.backend = &backend},
                            stream,
                            .sampler = {rate, decoder, outputs_diagnostics(outputs),
                                        .unknown_sound = SEVERITY_WARNING,
                                        .journal = outputs_journal(outputs)}};
    outputs_add(outputs, &live->output);
    return sampler_use_folders(&live->sampler, folders, failure);
}

static int64_t frames_pulled(const Clock *clock) {
    return stream_status(clock->stream).pulled;
}

Outputs *outputs_for_stream(Stream *stream, double rate, const SoundDecoder *decoder,
                            const Strings *folders, Failure *failure) {
    static const ClockBackend backend = {.now = frames_pulled};
    Outputs *outputs = outputs_new();
    Clock *clock = NEW(Clock, 1);
    *clock = (Clock){&backend, frame_clock(rate, 0), stream};
    outputs_set_clock(outputs, clock);
    if (sampler_output_add(outputs, stream, rate, decoder, folders, failure))
        return outputs;
    outputs_close(outputs);
    return NULL;
}
