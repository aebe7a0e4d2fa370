#include "live/outputs/backend.h"

#include "audio/midi/event.h"
#include "audio/sampler.h"

#include <assert.h>
#include <stdio.h>

// Longer than a loader looks ahead, so that an early note is remembered until it has been played.
enum { ADVANCE_WINDOW_SECONDS = 4 };

struct Outputs {
    Clock *clock;
    Leader *leader;
    Offsets offsets;
    VEC(Output *) all;
    int64_t unready;
    // The most frames by which `nudge` has brought an onset forward, in this window and the last.
    int64_t advances[2], window_start;
    Diagnostics diagnostics;
    SoundJournal journal;
    KeySet said;
};

// Runs a statement with `output` set to each one whose back end has that function.
#define EACH_OUTPUT(outputs, function)                                                             \
    VEC_EACH (each, (outputs)->all)                                                                \
        for (Output *output = *each; output && output->backend->function; output = NULL)

Outputs *outputs_new(void) {
    return NEW(Outputs, 1);
}

void outputs_add(Outputs *outputs, Output *output) {
    assert(output->backend->play);
    output->outputs = outputs;
    VEC_PUSH(outputs->all, output);
}

void outputs_set_clock(Outputs *outputs, Clock *clock) {
    assert(!outputs->clock && clock->frames.rate > 0);
    outputs->clock = clock;
}

void outputs_set_leader(Outputs *outputs, Leader *leader) {
    assert(!outputs->leader);
    outputs->leader = leader;
}

Leader *outputs_leader(const Outputs *outputs) {
    return outputs->leader;
}

Offsets *outputs_offsets(Outputs *outputs) {
    return &outputs->offsets;
}

void outputs_close(Outputs *outputs) {
    if (outputs->leader)
        outputs->leader->backend->close(outputs->leader);
    free(outputs->leader);
    // The clock first: a device's notes read the sampler's sounds until it has stopped.
    if (outputs->clock && outputs->clock->backend->close)
        outputs->clock->backend->close(outputs->clock);
    free(outputs->clock);
    EACH_OUTPUT(outputs, close)
    output->backend->close(output);
    VEC_EACH (output, outputs->all)
        free(*output);
    VEC_FREE(outputs->all);
    diagnostics_free(&outputs->diagnostics);
    journal_free(&outputs->journal);
    key_set_free(&outputs->said);
    free(outputs);
}

void outputs_warn_once(Outputs *outputs, SourceSpan at, const char *format, ...) {
    char message[FAILURE_MESSAGE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (is_first_mention(&outputs->said, message))
        diagnose(&outputs->diagnostics, SEVERITY_WARNING, at, "%s", message);
}

SoundJournal *outputs_journal(Outputs *outputs) {
    return &outputs->journal;
}

Diagnostics *outputs_diagnostics(Outputs *outputs) {
    return &outputs->diagnostics;
}

bool outputs_open_folders(Outputs *outputs, const Strings *folders, Failure *failure) {
    EACH_OUTPUT(outputs, open_folders)
    if (!output->backend->open_folders(output, folders, failure))
        return false;
    return true;
}

void outputs_set_folders(Outputs *outputs, const Strings *folders) {
    EACH_OUTPUT(outputs, set_folders)
    output->backend->set_folders(output, folders);
}

void outputs_commit(Outputs *outputs) {
    EACH_OUTPUT(outputs, commit)
    output->backend->commit(output);
}

void outputs_poll(Outputs *outputs) {
    int64_t now = outputs_now(outputs);
    if (now - outputs->window_start >= ADVANCE_WINDOW_SECONDS * outputs_rate(outputs)) {
        outputs->advances[1] = outputs->advances[0];
        outputs->advances[0] = 0;
        outputs->window_start = now;
    }
    outputs_commit(outputs);
    EACH_OUTPUT(outputs, poll)
    output->backend->poll(output);
    Clock *clock = outputs->clock;
    if (clock->backend->poll)
        clock->backend->poll(clock);
}

int64_t outputs_rate(const Outputs *outputs) {
    return (int64_t)outputs->clock->frames.rate;
}

int64_t outputs_now(const Outputs *outputs) {
    return outputs->clock->backend->now(outputs->clock);
}

int64_t outputs_earliest(const Outputs *outputs) {
    int64_t frame = outputs_now(outputs);
    EACH_OUTPUT(outputs, earliest) {
        int64_t own = output->backend->earliest(output);
        frame = MAX_OF(frame, own);
    }
    return frame + MAX_OF(outputs->advances[0], outputs->advances[1]);
}

static void note_advance(Outputs *outputs, const Onset *onset) {
    outputs->advances[0] = MAX_OF(outputs->advances[0], onset->origin - onset->time.frame);
}

double outputs_time_of(const Outputs *outputs, OffsetId id, FrameTime time) {
    return frame_clock_time(&outputs->clock->frames, (double)time.frame + time.fraction) +
           offsets_shift(&outputs->offsets, id);
}

int64_t outputs_advance(const Outputs *outputs, OffsetId id) {
    double shift = offsets_shift(&outputs->offsets, id);
    return shift < 0 ? (int64_t)(-shift * outputs->clock->frames.rate) : 0;
}

bool outputs_are_silent(const Outputs *outputs) {
    EACH_OUTPUT(outputs, is_sounding)
    if (output->backend->is_sounding(output))
        return false;
    return true;
}

static void play(void *context, const Onset *onset) {
    Outputs *outputs = context;
    note_advance(outputs, onset);
    EACH_OUTPUT(outputs, play)
    if (output->backend->play(output, onset))
        return;
    if (controls_have(onset->controls, CONTROL_OSC))
        outputs_warn_once(outputs, NOWHERE,
                          "a voice has an `osc` address, but nowhere to go: give --osc HOST:PORT");
    else if (midi_is_addressed(onset->controls))
        outputs_warn_once(outputs, NOWHERE,
                          "a voice is meant for MIDI, but there is no port: give --midi");
}

static void desk(void *context, const DeskChange *change) {
    bool heard = false;
    EACH_OUTPUT((Outputs *)context, desk) {
        output->backend->desk(output, change);
        heard = true;
    }
    if (!heard && change->settings.on != 0 && !change->only_fades)
        outputs_warn_once(context, NOWHERE,
                          "the desk's effects work only on the built-in sampler's sound");
}

static void glide(void *context, const Onset *onset) {
    EACH_OUTPUT((Outputs *)context, glide)
    output->backend->glide(output, onset);
}

static void stop(Outputs *outputs, Cue cue) {
    EACH_OUTPUT(outputs, stop)
    output->backend->stop(output, &cue);
}

static void hush(void *context, int64_t frame) {
    stop(context, (Cue){.kind = CUE_HUSH, .frame = frame});
}

static void fade_out(void *context, int64_t frame, int64_t frames) {
    stop(context, (Cue){.kind = CUE_FADE_OUT, .frame = frame, .fade_frames = frames});
}

OnsetSink outputs_sink(Outputs *outputs) {
    // Glides cost the sequencer work, so they are asked for only if something takes them.
    OnsetSink sink = {outputs, play, NULL, hush, fade_out, desk};
    EACH_OUTPUT(outputs, glide)
    sink.glide = glide;
    return sink;
}

void outputs_pulse(Outputs *outputs, Span span, FrameTime begin, Rat cps) {
    EACH_OUTPUT(outputs, pulse)
    output->backend->pulse(output, span, begin, cps);
}

void outputs_retract(Outputs *outputs, int64_t frame, Rat cycle) {
    EACH_OUTPUT(outputs, retract)
    output->backend->retract(output, frame, cycle);
}

static void load(Outputs *outputs, const Onset *onset, bool wait) {
    bool ready = true, kept = false;
    note_advance(outputs, onset);
    EACH_OUTPUT(outputs, load)
    kept = kept || output->backend->load(output, onset, wait, &ready);
    outputs->unready += !ready;
}

static void load_now(void *context, const Onset *onset) {
    load(context, onset, true);
}

static void load_soon(void *context, const Onset *onset) {
    load(context, onset, false);
}

OnsetSink outputs_loader(Outputs *outputs, bool wait) {
    return (OnsetSink){.context = outputs, .onset = wait ? load_now : load_soon};
}

int64_t outputs_unready(const Outputs *outputs) {
    return outputs->unready;
}

OutputStatus outputs_status(const Outputs *outputs) {
    const Clock *clock = outputs->clock;
    StreamStatus stream = clock->stream ? stream_status(clock->stream) : (StreamStatus){0};
    OutputStatus status = {.notes = stream.notes, .late = stream.late + stream.dropped};
    if (clock->backend->status)
        clock->backend->status(clock, &status);
    return status;
}

Stream *outputs_stream(const Outputs *outputs) {
    return outputs->clock->stream;
}
