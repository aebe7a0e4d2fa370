// --midi: notes, controllers and clock to MIDI ports.
#include "io/backends.h"
#include "io/midi/sender.h"
#include "io/names.h"
#include "system/clock.h"

#include <math.h>

typedef struct {
    MidiSender *sender;
    char *name; // as it was asked for
} MidiDestination;

typedef struct {
    Output output;
    VEC(MidiDestination) ports;
    bool sends_clock;
    double last_due;
} MidiOutput;

// By its place among the ports, from 0, or by part of the name that it was given.
static MidiSender *find_port(MidiOutput *midi, const Onset *onset) {
    const char *wanted = controls_text(onset->controls, CONTROL_MIDIPORT, "");
    char *end;
    long number = strtol(wanted, &end, 10);
    for (size_t i = 0; i < midi->ports.count; i++)
        if (*end == '\0' ? number == (long)i : name_holds(midi->ports.items[i].name, wanted))
            return midi->ports.items[i].sender;
    outputs_warn_once(midi->output.outputs, onset->at,
                      "no MIDI port is '%s', so that is not sent: give --midi for it", wanted);
    return NULL;
}

static bool play(Output *output, const Onset *onset) {
    if (!midi_is_addressed(onset->controls) || controls_have(onset->controls, CONTROL_OSC))
        return false;
    MidiOutput *midi = (MidiOutput *)output;
    MidiSender *sender = find_port(midi, onset);
    MidiEvent event = midi_event_from(onset->controls, onset->seconds, 0);
    midi_event_fade(&event, onset->faded);
    // The event has a shift of its own for `nudge`.
    double due = outputs_time_of(output->outputs, OFFSET_MIDI, (FrameTime){onset->origin, 0});
    midi->last_due = fmax(midi->last_due, due);
    if (sender)
        midi_sender_play(sender, &event, onset->origin, due);
    return true;
}

static void stop(Output *output, const Cue *cue) {
    (void)cue;
    ((MidiOutput *)output)->last_due = 0;
    VEC_EACH (port, ((MidiOutput *)output)->ports)
        midi_sender_hush(port->sender);
}

static void retract(Output *output, int64_t frame, Rat cycle) {
    VEC_EACH (port, ((MidiOutput *)output)->ports) {
        midi_sender_cancel(port->sender, frame);
        midi_sender_cancel_clock(port->sender, cycle);
    }
}

static int64_t earliest(const Output *output) {
    return outputs_now(output->outputs) + outputs_advance(output->outputs, OFFSET_MIDI);
}

static void pulse(Output *output, Span span, FrameTime begin, Rat cps) {
    MidiOutput *midi = (MidiOutput *)output;
    for (size_t i = 0; i < midi->ports.count && midi->sends_clock; i++)
        midi_sender_clock(midi->ports.items[i].sender, span,
                          outputs_time_of(output->outputs, OFFSET_MIDI, begin), rat_to_double(cps));
}

// An offset can put the last notes after the end.
static bool is_sounding(const Output *output) {
    return monotonic_seconds() < ((const MidiOutput *)output)->last_due;
}

static void close_ports(Output *output) {
    MidiOutput *midi = (MidiOutput *)output;
    VEC_EACH (port, midi->ports) {
        midi_sender_close(port->sender);
        free(port->name);
    }
    VEC_FREE(midi->ports);
}

bool midi_output_open(OutputContext *opening, Failure *failure) {
    static const OutputBackend backend = {.play = play,
                                          .stop = stop,
                                          .retract = retract,
                                          .earliest = earliest,
                                          .pulse = pulse,
                                          .is_sounding = is_sounding,
                                          .close = close_ports};
    const OutputSettings *settings = opening->settings;
    if (settings->midi.count == 0)
        return true;
    MidiOutput *midi = NEW(MidiOutput, 1);
    *midi = (MidiOutput){{.backend = &backend}, .sends_clock = settings->midi_clock};
    outputs_add(opening->outputs, &midi->output);
    VEC_EACH (name, settings->midi) {
        MidiSender *sender = midi_sender_open(*name, failure);
        if (!sender)
            return false;
        VEC_PUSH(midi->ports, (MidiDestination){sender, strdup(*name)});
    }
    return true;
}
