#include "io/midi/port.h"

#include "audio/midi/event.h"
#include "io/names.h"
#include "io/quiet.h"

#include <rtmidi_c.h>
#include <strings.h>

enum {
    SYSTEMS_MAX = 16,
    NAME_BYTES_MAX = 512,
    // Four seconds of all that a MIDI cable can carry.
    INPUT_QUEUE_MESSAGES = 4096,
};

typedef struct {
    enum RtMidiApi items[SYSTEMS_MAX];
    size_t count;
} Systems;

static Systems compiled_systems(void) {
    Systems systems;
    int count = rtmidi_get_compiled_api(systems.items, SYSTEMS_MAX);
    systems.count = (size_t)MAX_OF(count, 0);
    return systems;
}

// RtMidi's own `msg` points into an exception that is already gone, so only `ok` is ever read.
static MidiPort *create(MidiDirection direction, enum RtMidiApi system) {
    if (system == RTMIDI_API_RTMIDI_DUMMY)
        return NULL;
    MidiPort *port = direction == MIDI_INPUT
                         ? rtmidi_in_create(system, "petrichor-in", INPUT_QUEUE_MESSAGES)
                         : rtmidi_out_create(system, "petrichor-out");
    if (port->ok)
        return port;
    midi_port_close(port, direction);
    return NULL;
}

void midi_port_close(MidiPort *port, MidiDirection direction) {
    if (!port)
        return;
    int saved = quiet_begin();
    (direction == MIDI_INPUT ? rtmidi_in_free : rtmidi_out_free)(port);
    quiet_end(saved);
}

static void add_name(Text *name, MidiPort *port, enum RtMidiApi system, unsigned number) {
    char own_name[NAME_BYTES_MAX] = "";
    int room = sizeof own_name;
    rtmidi_get_port_name(port, number, own_name, &room);
    text_format(name, "%s:%s", rtmidi_api_name(system), own_name);
}

void midi_port_list(MidiDirection direction, Text *names) {
    int saved = quiet_begin();
    Systems systems = compiled_systems();
    for (size_t i = 0; i < systems.count; i++) {
        MidiPort *port = create(direction, systems.items[i]);
        unsigned count = port ? rtmidi_get_port_count(port) : 0;
        for (unsigned number = 0; number < count && port->ok; number++) {
            add_name(names, port, systems.items[i], number);
            text_add(names, "\n");
        }
        midi_port_close(port, direction);
    }
    quiet_end(saved);
}

static bool names_system_alone(const char *wanted, enum RtMidiApi system) {
    size_t length = strlen(rtmidi_api_name(system));
    return strncasecmp(wanted, rtmidi_api_name(system), length) == 0 &&
           strcmp(wanted + length, ":") == 0;
}

static bool attach(MidiPort *port, enum RtMidiApi system, const char *wanted) {
    if (*wanted == '\0' || names_system_alone(wanted, system)) {
        rtmidi_open_virtual_port(port, "midi");
        return port->ok;
    }
    Text name = {0};
    bool found = false;
    unsigned count = rtmidi_get_port_count(port);
    for (unsigned number = 0; number < count && port->ok && !found; number++) {
        name.count = 0;
        add_name(&name, port, system, number);
        found = name_holds(text_string(&name), wanted);
        if (found)
            rtmidi_open_port(port, number, "midi");
    }
    VEC_FREE(name);
    return found && port->ok;
}

MidiPort *midi_port_open(MidiDirection direction, const char *wanted, Failure *failure) {
    int saved = quiet_begin();
    Systems systems = compiled_systems();
    MidiPort *port = NULL;
    for (size_t i = 0; i < systems.count && !port; i++) {
        port = create(direction, systems.items[i]);
        if (port && !attach(port, systems.items[i], wanted)) {
            midi_port_close(port, direction);
            port = NULL;
        }
    }
    quiet_end(saved);
    const char *kind = direction == MIDI_INPUT ? "input" : "output";
    if (!port && *wanted == '\0')
        failure_set(failure, NOWHERE, "cannot make a MIDI %s: no MIDI system is running", kind);
    else if (!port)
        failure_set(failure, NOWHERE,
                    "cannot open a MIDI %s like '%s'; `petrichor devices` lists them", kind,
                    wanted);
    return port;
}

void midi_port_send(MidiPort *port, const uint8_t *bytes, size_t length) {
    rtmidi_out_send_message(port, bytes, (int)length);
}

bool midi_port_poll(MidiPort *port, MidiInput *input) {
    for (;;) {
        uint8_t bytes[3] = {0};
        size_t length = sizeof bytes;
        rtmidi_in_get_message(port, bytes, &length);
        if (length == 0 || !port->ok)
            return false;
        int kind = bytes[0] & 0xF0, value = bytes[2] & 0x7F;
        if (length != sizeof bytes ||
            (kind != MIDI_NOTE_ON && kind != MIDI_NOTE_OFF && kind != MIDI_CONTROL_CHANGE))
            continue;
        MidiGesture key = kind == MIDI_NOTE_ON && value > 0 ? MIDI_KEY_DOWN : MIDI_KEY_UP;
        *input = (MidiInput){kind == MIDI_CONTROL_CHANGE ? MIDI_KNOB : key, bytes[0] & 0x0F,
                             bytes[1] & 0x7F, value};
        return true;
    }
}
