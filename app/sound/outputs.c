#include "app/sound/outputs.h"

#include "app/sound/live_sampler.h"
#include "app/sound/osc_outbox.h"
#include "app/terminal.h"
#include "audio/schedule/frame_clock.h"
#include "io/midi/output.h"
#include "io/osc/dirt.h"
#include "system/clock.h"

#include <math.h>

enum { RATE_WITHOUT_DEVICE = 48000 };

struct Outputs {
    FrameClock clock;
    Device *device;
    LiveSampler sampler;
    OscLink *dirt, *osc;
    double dirt_shift;
    double osc_lead; // seconds
    OscOutbox outbox;
    int64_t handed_until; // the frame after the latest origin so far
    int64_t sent_when_retracted, handed_when_retracted;
    int64_t unready;
    Handshake handshake;
    MidiOutput *midi;
    KeySet said;
};

static void warn_once(Outputs *outputs, const char *message) {
    if (is_first_mention(&outputs->said, message))
        warn("%s", message);
}

static bool check_device(Outputs *outputs) {
    StreamStatus status = stream_status(device_stream(outputs->device));
    double now = monotonic_seconds();
    double unheard = device_latency(outputs->device) * outputs->clock.rate;
    if (status.pulled > 0)
        frame_clock_sight(&outputs->clock, (double)status.pull_start - unheard, now);
    if (device_is_alive(outputs->device, now))
        return true;
    complain("the sound device '%s' has stopped: its server has died, or it was unplugged",
             device_name(outputs->device));
    return false;
}

static bool open_device(Outputs *outputs, const Source *source, const OutputSettings *settings) {
    Failure failure = {0};
    outputs->device = device_open(settings->device, settings->limited, settings->tapped, &failure);
    if (!outputs->device) {
        complain("%s", failure.message);
        return false;
    }
    Stream *stream = device_stream(outputs->device);
    double rate = (double)device_rate(outputs->device);
    if (!live_sampler_open(&outputs->sampler, source, stream, rate))
        return false;
    // The first callback tells how large the device's buffer is.
    while (stream_status(stream).pulled == 0 && check_device(outputs))
        sleep_seconds(0.001);
    outputs->clock = frame_clock(rate, monotonic_seconds() + device_latency(outputs->device));
    return stream_status(stream).pulled > 0 && check_device(outputs);
}

static bool open_ports(Outputs *outputs, const OutputSettings *settings) {
    Failure failure = {0};
    if (settings->dirt)
        outputs->dirt = osc_link_open(settings->dirt, DIRT_DEFAULT_PORT, &failure);
    if (settings->osc && !failure.failed)
        outputs->osc = osc_link_open(settings->osc, NULL, &failure);
    if (settings->midi && !failure.failed)
        outputs->midi = midi_output_open(settings->midi, &failure);
    if (failure.failed)
        complain("%s", failure.message);
    return !failure.failed;
}

Outputs *outputs_open(const Source *source, const OutputSettings *settings) {
    Outputs *outputs = NEW(Outputs, 1);
    outputs->dirt_shift = settings->dirt_shift;
    outputs->osc_lead = settings->latency - fmin(settings->dirt_shift, 0);
    outputs->clock = frame_clock(RATE_WITHOUT_DEVICE, monotonic_seconds());
    if (open_ports(outputs, settings) &&
        (!settings->sampler || open_device(outputs, source, settings)))
        return outputs;
    outputs_close(outputs);
    return NULL;
}

void outputs_close(Outputs *outputs) {
    if (outputs->midi)
        midi_output_close(outputs->midi);
    // The device first, since its notes read the sampler's sounds.
    if (outputs->device)
        device_close(outputs->device);
    live_sampler_close(&outputs->sampler);
    osc_outbox_free(&outputs->outbox);
    if (outputs->dirt)
        osc_link_close(outputs->dirt);
    if (outputs->osc)
        osc_link_close(outputs->osc);
    key_set_free(&outputs->said);
    free(outputs);
}

void outputs_set_source(Outputs *outputs, const Source *source) {
    if (!outputs->device)
        return;
    source_drain(outputs->sampler.source, &outputs->sampler.diagnostics);
    outputs->sampler.source = source;
    sampler_change_folders(&outputs->sampler.sampler, &source->sample_folders);
}

static void check_link(Outputs *outputs, const OscLink *link) {
    if (link && osc_link_error(link) != 0 && is_first_mention(&outputs->said, osc_link_name(link)))
        warn("cannot send to %s: %s", osc_link_name(link), strerror(osc_link_error(link)));
}

static void check_dirt(Outputs *outputs) {
    HandshakeNews news = dirt_handshake(outputs->dirt, &outputs->handshake, monotonic_seconds());
    if (news == HANDSHAKE_UNANSWERED)
        warn("nothing answers at %s: is SuperDirt running? Sending to it all the same",
             osc_link_name(outputs->dirt));
    if (news == HANDSHAKE_ANSWERED_LATE)
        say(stderr, "SuperDirt has answered at %s\n", osc_link_name(outputs->dirt));
}

static int64_t osc_horizon(const Outputs *outputs) {
    return outputs_now(outputs) + (int64_t)(outputs->osc_lead * outputs->clock.rate);
}

void outputs_commit(Outputs *outputs) {
    if (outputs->device)
        stream_commit(device_stream(outputs->device));
    if (outputs->dirt || outputs->osc)
        osc_outbox_send(&outputs->outbox, &outputs->clock, osc_horizon(outputs));
}

bool outputs_poll(Outputs *outputs) {
    outputs_commit(outputs);
    if (outputs->dirt)
        check_dirt(outputs);
    check_link(outputs, outputs->dirt);
    check_link(outputs, outputs->osc);
    if (!outputs->device)
        return true;
    live_sampler_poll(&outputs->sampler);
    return check_device(outputs);
}

int64_t outputs_rate(const Outputs *outputs) {
    return (int64_t)outputs->clock.rate;
}

int64_t outputs_now(const Outputs *outputs) {
    int64_t frame = (int64_t)floor(frame_clock_frame(&outputs->clock, monotonic_seconds()));
    if (!outputs->device)
        return frame;
    int64_t pulled = stream_status(device_stream(outputs->device)).pulled;
    return MIN_OF(frame, pulled);
}

int64_t outputs_earliest(const Outputs *outputs) {
    int64_t frame = outputs->dirt || outputs->osc ? osc_horizon(outputs) : outputs_now(outputs);
    frame = MAX_OF(frame, outputs->outbox.sent_until);
    if (!outputs->device)
        return frame;
    int64_t safe = stream_status(device_stream(outputs->device)).safe_frame;
    return MAX_OF(frame, safe);
}

double outputs_time_of(const Outputs *outputs, FrameTime time) {
    return frame_clock_time(&outputs->clock, (double)time.frame + time.fraction);
}

bool outputs_are_silent(const Outputs *outputs) {
    return !outputs->device ||
           (outputs->sampler.waiting.count == 0 &&
            stream_status(device_stream(outputs->device)).silent_from <= outputs_now(outputs));
}

// Whether it stands in for one that went before it could be taken back.
static bool was_sent(const Outputs *outputs, const Onset *onset) {
    return MIN_OF(onset->origin, onset->time.frame) < outputs->sent_when_retracted &&
           onset->origin < outputs->handed_when_retracted;
}

static void send_addressed(Outputs *outputs, const Onset *onset) {
    const char *path = controls_text(onset->controls, CONTROL_OSC, "");
    OscLink *link = outputs->osc ? outputs->osc : outputs->dirt;
    if (!link)
        warn_once(outputs, "a voice has an `osc` address, but nowhere to go: give --osc HOST:PORT");
    else if (path[0] != '/')
        warn_once(outputs, "an `osc` address starts with a slash, as in osc('/lights')");
    else if (!was_sent(outputs, onset))
        osc_outbox_add(&outputs->outbox, link, path, plain_message(onset), onset, 0);
}

static void send_dirt(Outputs *outputs, const Onset *onset) {
    lo_message message = was_sent(outputs, onset) ? NULL : dirt_message(onset);
    if (message)
        osc_outbox_add(&outputs->outbox, outputs->dirt, DIRT_PLAY_PATH, message, onset,
                       outputs->dirt_shift);
}

static void send_midi(Outputs *outputs, const Onset *onset) {
    MidiEvent event = midi_event_from(onset->controls, onset->seconds, 0);
    // The event has a shift of its own for `nudge`.
    midi_output_play(outputs->midi, &event, onset->origin,
                     outputs_time_of(outputs, (FrameTime){onset->origin, 0}));
}

static void play_onset(void *context, const Onset *onset) {
    Outputs *outputs = context;
    outputs->handed_until = MAX_OF(outputs->handed_until, onset->origin + 1);
    bool for_midi = midi_is_addressed(onset->controls);
    if (controls_have(onset->controls, CONTROL_OSC)) {
        send_addressed(outputs, onset);
    } else if (for_midi && outputs->midi) {
        send_midi(outputs, onset);
    } else if (for_midi && !outputs->dirt) {
        warn_once(outputs, "a voice is meant for MIDI, but there is no port: give --midi");
    } else {
        if (outputs->dirt)
            send_dirt(outputs, onset);
        if (outputs->device)
            live_sampler_play(&outputs->sampler, onset);
    }
}

static void send_cue(const Outputs *outputs, Cue cue) {
    if (outputs->device)
        stream_send(device_stream(outputs->device), &cue);
}

static void glide(void *context, const Onset *onset) {
    const Outputs *outputs = context;
    send_cue(outputs, sampler_glide(&outputs->sampler.sampler, onset));
}

void outputs_retract(Outputs *outputs, int64_t frame) {
    send_cue(outputs, (Cue){.kind = CUE_RETRACT, .frame = frame});
    live_sampler_forget(&outputs->sampler, frame);
    osc_outbox_retract(&outputs->outbox, frame);
    outputs->sent_when_retracted = outputs->outbox.sent_until;
    outputs->handed_when_retracted = outputs->handed_until;
    if (outputs->midi)
        midi_output_cancel(outputs->midi, frame);
}

static void stop_other_notes(Outputs *outputs, int64_t frame) {
    live_sampler_forget(&outputs->sampler, frame);
    osc_outbox_retract(&outputs->outbox, frame);
    if (outputs->midi)
        midi_output_hush(outputs->midi);
}

static void hush(void *context, int64_t frame) {
    stop_other_notes(context, frame);
    send_cue(context, (Cue){.kind = CUE_HUSH, .frame = frame});
}

static void fade_out(void *context, int64_t frame, int64_t frames) {
    stop_other_notes(context, frame);
    send_cue(context, (Cue){.kind = CUE_FADE_OUT, .frame = frame, .fade_frames = frames});
}

OnsetSink outputs_sink(Outputs *outputs) {
    return (OnsetSink){outputs, play_onset, outputs->device ? glide : NULL, hush, fade_out};
}

static void load(Outputs *outputs, const Onset *onset, bool wait) {
    if (outputs->device)
        outputs->unready += !sampler_prepare(&outputs->sampler.sampler, onset, wait);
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

Device *outputs_device(const Outputs *outputs) {
    return outputs->device;
}

MidiOutput *outputs_midi(const Outputs *outputs) {
    return outputs->midi;
}
