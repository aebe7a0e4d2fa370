// --midi: notes, controllers and clock to a MIDI port.
#include "io/backends.h"
#include "io/midi/sender.h"

typedef struct {
    Output output;
    MidiSender *sender;
    bool sends_clock;
} MidiOutput;

static bool play(Output *output, const Onset *onset) {
    if (!midi_is_addressed(onset->controls) || controls_have(onset->controls, CONTROL_OSC))
        return false;
    MidiEvent event = midi_event_from(onset->controls, onset->seconds, 0);
    midi_event_fade(&event, onset->faded);
    // The event has a shift of its own for `nudge`.
    midi_sender_play(((MidiOutput *)output)->sender, &event, onset->origin,
                     outputs_time_of(output->outputs, (FrameTime){onset->origin, 0}));
    return true;
}

static void stop(Output *output, const Cue *cue) {
    (void)cue;
    midi_sender_hush(((MidiOutput *)output)->sender);
}

static void retract(Output *output, int64_t frame, Rat cycle) {
    midi_sender_cancel(((MidiOutput *)output)->sender, frame);
    midi_sender_cancel_clock(((MidiOutput *)output)->sender, cycle);
}

static void pulse(Output *output, Span span, FrameTime begin, Rat cps) {
    MidiOutput *midi = (MidiOutput *)output;
    if (midi->sends_clock)
        midi_sender_clock(midi->sender, span, outputs_time_of(output->outputs, begin),
                          rat_to_double(cps));
}

static void close_port(Output *output) {
    midi_sender_close(((MidiOutput *)output)->sender);
}

bool midi_output_open(OutputContext *opening, Failure *failure) {
    static const OutputBackend backend = {
        .play = play, .stop = stop, .retract = retract, .pulse = pulse, .close = close_port};
    const OutputSettings *settings = opening->settings;
    MidiSender *sender = settings->midi ? midi_sender_open(settings->midi, failure) : NULL;
    if (!sender)
        return !settings->midi;
    MidiOutput *midi = NEW(MidiOutput, 1);
    *midi = (MidiOutput){{.backend = &backend}, sender, settings->midi_clock};
    outputs_add(opening->outputs, &midi->output);
    return true;
}
