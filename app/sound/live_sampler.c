#include "app/sound/live_sampler.h"

#include "app/terminal.h"
#include "io/files/sound_decoder.h"

// Only a disk that has stalled keeps this many waiting, and by then they are too late.
enum { WAITING_MAX = 512 };

bool live_sampler_open(LiveSampler *live, const Source *source, Stream *stream, double rate) {
    *live = (LiveSampler){
        {rate, &sound_file_decoder, &live->diagnostics, .unknown_sound = SEVERITY_WARNING},
        source,
        .stream = stream};
    Failure failure = {0};
    return sampler_use_folders(&live->sampler, &source->sample_folders, &failure) ||
           refuse("%s", failure.message);
}

void live_sampler_close(LiveSampler *live) {
    live_sampler_forget(live, INT64_MIN);
    VEC_FREE(live->waiting);
    source_drain(live->source, &live->diagnostics);
    sampler_close(&live->sampler);
}

void live_sampler_forget(LiveSampler *live, int64_t frame) {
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
static bool try_to_play(LiveSampler *live, const Onset *onset) {
    Cue cue;
    CueResult result = sampler_cue(&live->sampler, onset, false, &cue);
    if (result == CUE_MADE)
        stream_send(live->stream, &cue);
    return result != CUE_LOADING;
}

void live_sampler_play(LiveSampler *live, const Onset *onset) {
    if (try_to_play(live, onset) || live->waiting.count == WAITING_MAX)
        return;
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

void live_sampler_poll(LiveSampler *live) {
    size_t kept = 0;
    VEC_EACH (waiting, live->waiting) {
        waiting->onset.controls = &waiting->controls;
        if (!try_to_play(live, &waiting->onset))
            live->waiting.items[kept++] = *waiting;
    }
    live->waiting.count = kept;
    if (kept == 0)
        live_sampler_forget(live, INT64_MIN);
    sampler_report(&live->sampler);
    source_drain(live->source, &live->diagnostics);
}
