// --midi-sync: MIDI clock from a port leads the set.
#include "dsl/messages.h"
#include "io/backends.h"
#include "io/midi/clock_in.h"

typedef struct {
    Leader leader;
    MidiPort *port;
    MidiClockIn clock;
    bool has_greeted;
} MidiLeader;

static BeatReading read_port(Leader *leader, double now, Text *messages) {
    MidiLeader *midi = (MidiLeader *)leader;
    if (!midi->has_greeted)
        message_format(messages,
                       "waiting for MIDI Start; `petrichor send resume` starts without it\n");
    midi->has_greeted = true;
    for (MidiInput input; midi_port_poll(midi->port, &input);)
        midi_clock_in_hear(&midi->clock, input);
    return midi_clock_in_read(&midi->clock, now, messages);
}

static void set_running(Leader *leader, bool running, double cycle, double time) {
    if (running)
        midi_clock_in_join(&((MidiLeader *)leader)->clock, cycle, time);
}

static void close_port(Leader *leader) {
    midi_port_close(((MidiLeader *)leader)->port);
}

bool midi_leader_open(OutputContext *opening, Failure *failure) {
    static const LeaderBackend backend = {"MIDI clock", OFFSET_MIDI_SYNC, .read = read_port,
                                          .set_running = set_running, .close = close_port};
    const char *wanted = opening->settings->midi_sync;
    MidiPort *port = wanted ? midi_port_open(MIDI_CLOCK_INPUT, wanted, failure) : NULL;
    if (!port)
        return !wanted;
    MidiLeader *midi = NEW(MidiLeader, 1);
    *midi = (MidiLeader){{&backend}, .port = port};
    outputs_set_leader(opening->outputs, &midi->leader);
    return true;
}
