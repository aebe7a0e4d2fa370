// SuperDirt: events as it takes them, and the handshake that finds out whether it is there.
#include "io/backends.h"
#include "io/osc/sender.h"
#include "system/clock.h"

#define DEFAULT_PORT "57120"
// What a pitch with no `s` plays on there.
#define PITCHED_SOUND "superpiano"
#define HANDSHAKE_SECONDS 1.0

typedef struct {
    OscSender sender;
    double shift; // seconds added to its timetags
    bool doubled; // the sampler plays the same events
    int times_asked;
    double asked_at;
    bool answered;
} DirtOutput;

// SuperDirt transposes samples by `note`, and its synths understand that too.
static void midinote_to_note(ControlSet *controls) {
    if (!controls_have(controls, CONTROL_MIDINOTE))
        return;
    controls_put(controls, CONTROL_NOTE, controls_pitch(controls));
    controls_remove(controls, CONTROL_MIDINOTE);
    controls_remove(controls, CONTROL_OCTAVE);
}

static void send_event(DirtOutput *dirt, const Onset *onset) {
    ControlSet controls;
    controls_copy(&controls, onset->controls);
    bool bare_pitch = controls_are_bare_pitch(&controls);
    // A speed of 0 would click.
    if ((!bare_pitch && !controls_have(&controls, CONTROL_S)) ||
        control_finite(&controls, CONTROL_SPEED, 1) == 0)
        return;
    midinote_to_note(&controls);
    controls_add_companions(&controls, onset->cps);
    lo_message message = osc_message_of(onset, &controls);
    if (bare_pitch)
        lo_message_add(message, "ss", "s", PITCHED_SOUND);
    osc_sender_hold(&dirt->sender, "/dirt/play", message, onset, dirt->shift);
}

static bool play(Output *output, const Onset *onset) {
    DirtOutput *dirt = (DirtOutput *)output;
    if (osc_sender_play(output, onset))
        return true;
    send_event(dirt, onset);
    return !dirt->doubled || controls_go_elsewhere(onset->controls);
}

// Asks each second until it is answered.
static void handshake(Output *output) {
    DirtOutput *dirt = (DirtOutput *)output;
    OscLink *link = dirt->sender.link;
    if (dirt->answered)
        return;
    dirt->answered = dirt->times_asked > 0 && osc_link_heard(link, "/dirt/handshake/reply");
    if (dirt->answered && dirt->times_asked > 1)
        diagnose(outputs_diagnostics(output->outputs), SEVERITY_NOTE, NOWHERE,
                 "SuperDirt has answered at %s", osc_link_name(link));
    double now = monotonic_seconds();
    if (dirt->answered || (dirt->times_asked > 0 && now - dirt->asked_at < HANDSHAKE_SECONDS))
        return;
    osc_link_send(link, "/dirt/handshake", lo_message_new());
    dirt->asked_at = now;
    if (++dirt->times_asked == 2)
        outputs_warn_once(output->outputs, NOWHERE,
                          "nothing answers at %s: is SuperDirt running? Sending to it all the same",
                          osc_link_name(link));
}

bool dirt_output_open(Opening *opening, Failure *failure) {
    static const OutputBackend backend = {.play = play, .poll = handshake, OSC_SENDER_FUNCTIONS};
    // SuperDirt's limiter holds its sound back by this much.
    const double limiter_seconds = 0.02;
    const OutputSettings *settings = opening->settings;
    OscLink *link = settings->dirt ? osc_link_open(settings->dirt, DEFAULT_PORT, failure) : NULL;
    if (!link)
        return !settings->dirt;
    double shift = settings->sampler ? -limiter_seconds : 0;
    DirtOutput *dirt = NEW(DirtOutput, 1);
    *dirt = (DirtOutput){{{.backend = &backend}, link, .lead = settings->latency - shift},
                         shift,
                         .doubled = settings->sampler};
    outputs_add(opening->outputs, &dirt->sender.output);
    return true;
}
