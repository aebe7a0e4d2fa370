// SuperDirt: events as it takes them, and the handshake that finds out whether it is there.
#include "audio/banks/general_midi.h"
#include "io/backends.h"
#include "io/osc/sender.h"
#include "samples/kit.h"
#include "system/clock.h"

#include <math.h>

#define DEFAULT_PORT "57120"
// What a pitch with no `s` plays on there.
#define PITCHED_SOUND "superpiano"
#define HANDSHAKE_SECONDS 1.0
// Its limiter holds its sound back by this much.
#define LIMITER_SECONDS 0.02
// Its filters blow up at half its rate, which may be 44,100.
#define FILTER_HERTZ_MAX 20000

typedef struct {
    OscSender sender;
    bool doubled;  // the sampler plays the same events
    bool built_in; // the piece asks for the kit
    int times_asked;
    double asked_at;
    bool answered;
} DirtOutput;

static const KitSound *kit_sound_of(const Onset *onset) {
    return kit_find(controls_text(onset->controls, CONTROL_S, ""));
}

// Dirt-Samples has drums that can stand in for ours. SuperDirt's `bass` and the like are other
// sounds altogether, so they do only for a piece that does not ask for the kit. It has no General
// MIDI, and does not know `bank`.
static bool stock_lacks(const DirtOutput *dirt, const Onset *onset) {
    static const char *const shared_names[] = {"bd",   "cb",    "cp",  "cr",    "hh",
                                               "ht",   "lt",    "mt",  "sd",    "sn",
                                               "bass", "noise", "pad", "pluck", "supersaw"};
    const char *name = controls_text(onset->controls, CONTROL_S, NULL);
    if (!name)
        return false;
    if (controls_have(onset->controls, CONTROL_BANK) || gm_program(name) >= 0)
        return true;
    const KitSound *sound = kit_find(name);
    for (size_t i = 0; sound && i < COUNT_OF(shared_names); i++)
        if (strcmp(name, shared_names[i]) == 0)
            return dirt->built_in && sound->family != KIT_DRUM;
    return sound != NULL;
}

static void name_lacking(const DirtOutput *dirt, const Onset *onset) {
    const char *bank = controls_text(onset->controls, CONTROL_BANK, NULL);
    bool in_kit = !bank && kit_sound_of(onset);
    outputs_warn_once(
        dirt->sender.output.outputs, onset->at, "a stock SuperDirt does not have the %s '%s'; %s%s",
        bank     ? "bank"
        : in_kit ? "kit's"
                 : "sound",
        bank ? bank : controls_text(onset->controls, CONTROL_S, ""),
        dirt->built_in ? "no sound device is open to play it here"
                       : "with !samples 'built-in' it plays here",
        in_kit ? ", and `petrichor samples --export DIR` writes the kit for SuperDirt to load"
               : "");
}

// Whether the sampler plays the onset, as well or instead.
static bool sampler_plays(const DirtOutput *dirt, const Onset *onset) {
    return outputs_stream(dirt->sender.output.outputs) && !controls_go_elsewhere(onset->controls) &&
           (dirt->doubled || (dirt->built_in && stock_lacks(dirt, onset)));
}

// SuperDirt transposes samples and synths by `note`. It ignores `midinote` for a sample, and `n`
// beside `note` for a synth, where the sampler adds them up.
static void gather_pitch(ControlSet *controls, bool n_is_pitch) {
    bool adds_n =
        n_is_pitch && controls_have(controls, CONTROL_N) && !controls_have(controls, CONTROL_FREQ);
    if (!adds_n && !controls_have(controls, CONTROL_MIDINOTE) &&
        !controls_have(controls, CONTROL_FREQ))
        return;
    controls_put(controls, CONTROL_NOTE,
                 controls_pitch(controls) + (adds_n ? control_value(controls, CONTROL_N) : 0));
    controls_remove(controls, CONTROL_MIDINOTE);
    controls_remove(controls, CONTROL_OCTAVE);
    controls_remove(controls, CONTROL_FREQ);
    if (adds_n)
        controls_remove(controls, CONTROL_N);
}

// Past the sampler's bounds, these would make SuperDirt's sound infinite or nothing.
static void clamp_controls(ControlSet *controls) {
    static const ControlId ids[] = {CONTROL_SHAPE, CONTROL_DELAYFEEDBACK, CONTROL_CUTOFF,
                                    CONTROL_HCUTOFF, CONTROL_BANDF};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (controls_have(controls, ids[i]))
            controls_put(controls, ids[i], fmin(control_value(controls, ids[i]), FILTER_HERTZ_MAX));
}

// Says in SuperDirt's own terms what it has no control for. Its synths have their own `velocity`.
static void translate_controls(ControlSet *controls, const Onset *onset, bool is_synth) {
    double level = (1 - onset->faded) * control_value(controls, CONTROL_POSTGAIN) *
                   (is_synth ? 1 : control_value(controls, CONTROL_VELOCITY));
    if (level != 1)
        controls_put(controls, CONTROL_AMP, level * control_value(controls, CONTROL_AMP));
    controls_remove(controls, CONTROL_POSTGAIN);
    // Its release would start as soon as the attack ends, and an ADSR's waits for the event.
    bool is_adsr =
        controls_have(controls, CONTROL_DECAY) || controls_have(controls, CONTROL_SUSTAINLEVEL);
    if (is_adsr && controls_have(controls, CONTROL_RELEASE) &&
        !controls_have(controls, CONTROL_HOLD))
        controls_put(controls, CONTROL_HOLD,
                     fmax(0, onset_held_seconds(onset) - control_value(controls, CONTROL_ATTACK)));
}

// Takes out the controls that it does not know, and names each once. `bank` is named with its
// sound. Two that only synths know are sent all the same, since the user may have a synth of that
// name.
static void drop_unknown_controls(const DirtOutput *dirt, ControlSet *controls, const Onset *onset,
                                  bool is_synth) {
    EACH_CONTROL (id, controls) {
        bool known = control_is(id, CONTROL_FOR_DIRT) || id == CONTROL_BANK;
        if (!known || (!is_synth && (id == CONTROL_DECAY || id == CONTROL_DETUNE)))
            outputs_warn_once(dirt->sender.output.outputs, onset->at,
                              "a stock SuperDirt has no `%s`%s, and plays without it",
                              control_name(id), known ? " for samples" : "");
        if (!known)
            controls_remove(controls, id);
    }
}

static void send_event(DirtOutput *dirt, const Onset *onset) {
    ControlSet controls;
    controls_copy(&controls, onset->controls);
    bool bare_pitch = controls_are_bare_pitch(&controls);
    // A speed of 0 would click.
    if ((!bare_pitch && !controls_have(&controls, CONTROL_S)) ||
        control_finite(&controls, CONTROL_SPEED, 1) == 0)
        return;
    const KitSound *sound = kit_sound_of(onset);
    bool has_note = controls_have_pitch(&controls);
    bool oscillator = sound && sound->family == KIT_OSCILLATOR;
    gather_pitch(&controls,
                 (bare_pitch && has_note) || (oscillator && (has_note || dirt->built_in)));
    clamp_controls(&controls);
    const char *name = controls_text(&controls, CONTROL_S, NULL);
    bool is_synth = bare_pitch || (name && strncmp(name, "super", 5) == 0);
    translate_controls(&controls, onset, is_synth);
    drop_unknown_controls(dirt, &controls, onset, is_synth);
    controls_add_companions(&controls, onset->cps);
    lo_message message = osc_message_of(onset, &controls);
    if (bare_pitch)
        lo_message_add(message, "ss", "s", PITCHED_SOUND);
    bool beside_sampler = outputs_stream(dirt->sender.output.outputs);
    osc_sender_hold(&dirt->sender, "/dirt/play", message, onset,
                    beside_sampler ? -LIMITER_SECONDS : 0);
}

static bool play(Output *output, const Onset *onset) {
    DirtOutput *dirt = (DirtOutput *)output;
    if (osc_sender_play(output, onset))
        return true;
    bool passed_on = sampler_plays(dirt, onset);
    if (passed_on && !dirt->doubled)
        return false;
    if (!passed_on && stock_lacks(dirt, onset))
        name_lacking(dirt, onset);
    send_event(dirt, onset);
    return !passed_on;
}

static bool load(Output *output, const Onset *onset, bool wait, bool *ready) {
    (void)wait, (void)ready;
    return !sampler_plays((DirtOutput *)output, onset);
}

static void set_folders(Output *output, const Strings *folders) {
    ((DirtOutput *)output)->built_in = wants_built_in_kit(folders);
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

bool dirt_output_open(OutputContext *opening, Failure *failure) {
    static const OutputBackend backend = {.play = play,
                                          .poll = handshake,
                                          .load = load,
                                          .set_folders = set_folders,
                                          OSC_SENDER_FUNCTIONS};
    const OutputSettings *settings = opening->settings;
    OscLink *link = settings->dirt ? osc_link_open(settings->dirt, DEFAULT_PORT, failure) : NULL;
    if (!link)
        return !settings->dirt;
    bool built_in = wants_built_in_kit(opening->folders);
    double lead = settings->latency + (settings->sampler || built_in ? LIMITER_SECONDS : 0);
    DirtOutput *dirt = NEW(DirtOutput, 1);
    *dirt = (DirtOutput){
        {{.backend = &backend}, link, .lead = lead}, settings->sampler, .built_in = built_in};
    outputs_add(opening->outputs, &dirt->sender.output);
    return true;
}
