#include "io/midi/port.h"

#include "audio/midi/event.h"
#include "audio/realtime/ring.h"
#include "io/names.h"
#include "io/quiet.h"
#include "system/clock.h"

#include <pthread.h>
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

struct MidiPort {
    MidiDirection direction;
    enum RtMidiApi system;
    char *wanted;
    Ring arrived;
    pthread_mutex_t lock; // for the next two
    RtMidiPtr handle;     // NULL while its server is away
    bool attached;
};

// The JACK library is one for the whole process, and so is this list of the ports that use it.
static VEC(MidiPort *) jack_ports;
static pthread_mutex_t jack_ports_lock = PTHREAD_MUTEX_INITIALIZER;

static Systems compiled_systems(void) {
    Systems systems;
    int count = rtmidi_get_compiled_api(systems.items, SYSTEMS_MAX);
    systems.count = (size_t)MAX_OF(count, 0);
    return systems;
}

static void destroy(RtMidiPtr handle, MidiDirection direction) {
    if (!handle)
        return;
    // Freeing alone would let go of the callback's data while it can still be called.
    if (handle->ok && direction != MIDI_OUTPUT)
        rtmidi_close_port(handle);
    (direction == MIDI_OUTPUT ? rtmidi_out_free : rtmidi_in_free)(handle);
}

// RtMidi's own `msg` points into an exception that is already gone, so only `ok` is ever read.
static RtMidiPtr create(MidiDirection direction, enum RtMidiApi system) {
    if (system == RTMIDI_API_RTMIDI_DUMMY)
        return NULL;
    RtMidiPtr handle =
        direction == MIDI_OUTPUT
            ? rtmidi_out_create(system, "petrichor-out")
            : rtmidi_in_create(system, direction == MIDI_INPUT ? "petrichor-in" : "petrichor-sync",
                               1);
    if (handle->ok)
        return handle;
    destroy(handle, direction);
    return NULL;
}

static void add_name(Text *name, RtMidiPtr port, enum RtMidiApi system, unsigned number) {
    char own_name[NAME_BYTES_MAX] = "";
    int room = sizeof own_name;
    rtmidi_get_port_name(port, number, own_name, &room);
    text_format(name, "%s:%s", rtmidi_api_name(system), own_name);
}

void midi_port_list(MidiDirection direction, Text *names) {
    int saved = quiet_begin();
    Systems systems = compiled_systems();
    for (size_t i = 0; i < systems.count; i++) {
        RtMidiPtr port = create(direction, systems.items[i]);
        unsigned count = port ? rtmidi_get_port_count(port) : 0;
        for (unsigned number = 0; number < count && port->ok; number++) {
            add_name(names, port, systems.items[i], number);
            text_add(names, "\n");
        }
        destroy(port, direction);
    }
    quiet_end(saved);
}

static bool names_system_alone(const char *wanted, enum RtMidiApi system) {
    size_t length = strlen(rtmidi_api_name(system));
    return strncasecmp(wanted, rtmidi_api_name(system), length) == 0 &&
           strcmp(wanted + length, ":") == 0;
}

static bool attach(RtMidiPtr port, enum RtMidiApi system, const char *wanted) {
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

static bool read_message(const uint8_t *bytes, size_t length, MidiInput *input) {
    int status = length > 0 ? bytes[0] : 0, kind = status & 0xF0;
    if (length == 1 &&
        (status == MIDI_CLOCK_PULSE || (status >= MIDI_CLOCK_START && status <= MIDI_CLOCK_STOP))) {
        input->gesture = status == MIDI_CLOCK_PULSE   ? MIDI_PULSE
                         : status == MIDI_CLOCK_START ? MIDI_START
                         : status == MIDI_CLOCK_STOP  ? MIDI_STOP
                                                      : MIDI_CONTINUE;
        return true;
    }
    if (length != 3)
        return false;
    int first = bytes[1] & 0x7F, second = bytes[2] & 0x7F;
    if (status == MIDI_SONG_POSITION) {
        *input = (MidiInput){MIDI_POSITION, .value = first | second << 7};
        return true;
    }
    MidiGesture key = kind == MIDI_NOTE_ON && second > 0 ? MIDI_KEY_DOWN : MIDI_KEY_UP;
    *input = (MidiInput){kind == MIDI_CONTROL_CHANGE ? MIDI_KNOB : key, status & 0x0F, first,
                         .value = second};
    return kind == MIDI_NOTE_ON || kind == MIDI_NOTE_OFF || kind == MIDI_CONTROL_CHANGE;
}

// On RtMidi's thread, which under JACK is a real-time one.
static void receive(double since_last, const unsigned char *bytes, size_t length, void *context) {
    (void)since_last;
    MidiPort *port = context;
    MidiInput input = {0};
    if (!read_message(bytes, length, &input) ||
        (input.gesture >= MIDI_PULSE) != (port->direction == MIDI_CLOCK_INPUT))
        return;
    input.time = monotonic_seconds();
    ring_write(&port->arrived, &input, 1);
}

static bool connect_port(MidiPort *port) {
    if (!port->handle && (port->handle = create(port->direction, port->system)) &&
        port->direction != MIDI_OUTPUT) {
        rtmidi_in_ignore_types(port->handle, true, port->direction == MIDI_INPUT, true);
        rtmidi_in_set_callback(port->handle, receive, port);
    }
    port->attached = port->handle && attach(port->handle, port->system, port->wanted);
    return port->attached;
}

static void disconnect_port(MidiPort *port) {
    destroy(port->handle, port->direction);
    port->handle = NULL;
    port->attached = false;
}

void midi_port_close(MidiPort *port) {
    pthread_mutex_lock(&jack_ports_lock);
    for (size_t i = 0; i < jack_ports.count; i++)
        if (jack_ports.items[i] == port)
            jack_ports.items[i] = jack_ports.items[--jack_ports.count];
    if (jack_ports.count == 0)
        VEC_FREE(jack_ports);
    pthread_mutex_unlock(&jack_ports_lock);
    int saved = quiet_begin();
    disconnect_port(port);
    quiet_end(saved);
    pthread_mutex_destroy(&port->lock);
    ring_free(&port->arrived);
    free(port->wanted);
    free(port);
}

MidiPort *midi_port_open(MidiDirection direction, const char *wanted, Failure *failure) {
    MidiPort *port = NEW(MidiPort, 1);
    port->direction = direction;
    port->wanted = strdup(wanted);
    ring_init(&port->arrived, sizeof(MidiInput),
              direction == MIDI_OUTPUT ? 1 : INPUT_QUEUE_MESSAGES);
    pthread_mutex_init(&port->lock, NULL);
    int saved = quiet_begin();
    Systems systems = compiled_systems();
    for (size_t i = 0; i < systems.count && !port->attached; i++) {
        port->system = systems.items[i];
        if (!connect_port(port))
            disconnect_port(port);
    }
    quiet_end(saved);
    if (port->attached) {
        pthread_mutex_lock(&jack_ports_lock);
        if (port->system == RTMIDI_API_UNIX_JACK)
            VEC_PUSH(jack_ports, port);
        pthread_mutex_unlock(&jack_ports_lock);
        return port;
    }
    midi_port_close(port);
    const char *kind = direction == MIDI_OUTPUT ? "output" : "input";
    if (*wanted == '\0')
        failure_set(failure, NOWHERE, "cannot make a MIDI %s: no MIDI system is running", kind);
    else
        failure_set(failure, NOWHERE,
                    "cannot open a MIDI %s like '%s'; `petrichor devices` lists them", kind,
                    wanted);
    return NULL;
}

void midi_ports_follow_jack(bool is_running) {
    pthread_mutex_lock(&jack_ports_lock);
    VEC_EACH (port, jack_ports) {
        pthread_mutex_lock(&(*port)->lock);
        if (!is_running)
            disconnect_port(*port);
        else if (!(*port)->attached)
            connect_port(*port);
        pthread_mutex_unlock(&(*port)->lock);
    }
    pthread_mutex_unlock(&jack_ports_lock);
}

void midi_port_send(MidiPort *port, const uint8_t *bytes, size_t length) {
    pthread_mutex_lock(&port->lock);
    if (port->attached)
        rtmidi_out_send_message(port->handle, bytes, (int)length);
    pthread_mutex_unlock(&port->lock);
}

bool midi_port_poll(MidiPort *port, MidiInput *input) {
    return ring_read(&port->arrived, input, 1) == 1;
}
