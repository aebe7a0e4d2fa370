#include "io/device/device.h"

#include "io/device/connection.h"
#include "io/midi/port.h"
#include "io/quiet.h"
#include "system/clock.h"
#include "system/prefault.h"
#include "system/thread.h"

#include <math.h>

// An idle PulseAudio sink can take two seconds to start.
#define WAKING_SECONDS_MAX 4.0
#define CLOSING_SECONDS_MAX 1.0
#define WATCH_SECONDS 0.005
#define RETRY_SECONDS 0.25
// A device that has come back is timed for this long before it is given the stream.
#define SETTLING_SECONDS 0.25
// It is given the stream this far ahead of what it has asked for.
#define HANDOVER_SECONDS 0.04

// Two threads look after a device. The watchdog never waits for a driver: it sees a connection
// stop, and pulls the stream meanwhile. The connector makes the calls that may never return.
struct Device {
    Playback playback;
    DeviceRequest request; // for the same device again
    char *name, *wanted;
    bool is_jack;
    _Atomic DeviceState state;
    // The connector sets it, and closes that one once the watchdog has cleared it.
    Connection *_Atomic connection;
    pthread_t watchdog, connector;
    atomic_bool unwatched, closing, closed;
};

static bool is_playing(const Connection *connection) {
    // A device fills its buffer and one period at once, and may then wait a second or two before it
    // starts to play. Only a callback after that tells when frames are heard.
    return (double)connection->frames > 1.5 * connection->buffer * (double)connection->rate;
}

// What the watchdog has seen of one connection.
typedef struct {
    Connection *connection;
    int64_t frames;
    double checked_at, silent_seconds;
    double origin, timed_seconds; // the earliest origin, and for how long it has been looked for
    bool attached;
} DeviceWatch;

static bool has_stopped(DeviceWatch *watch, double now) {
    // A long gap between two checks means that this whole process was stopped, not the device.
    const double gap_counted_max = 0.1;
    const Connection *connection = watch->connection;
    double gap = fmin(now - watch->checked_at, gap_counted_max);
    int64_t frames = connection->frames;
    watch->silent_seconds = frames == watch->frames ? watch->silent_seconds + gap : 0;
    if (is_playing(connection) && watch->frames != frames) {
        bool slipped = connection->origin > watch->origin + HANDOVER_SECONDS + connection->buffer;
        watch->origin = slipped ? connection->origin : fmin(watch->origin, connection->origin);
    }
    watch->timed_seconds += isfinite(watch->origin) ? gap : 0;
    watch->frames = frames;
    watch->checked_at = now;
    double patience = connection->driver->silence_seconds_max + connection->buffer;
    return connection->lost ||
           watch->silent_seconds > (is_playing(connection) ? patience : WAKING_SECONDS_MAX);
}

// Pulls towards a frame, but no faster than the scheduler can keep ahead of. True once it is there.
static bool stand_in(Device *device, double frame) {
    enum { PIECE = 256 };
    const double seconds_at_once = 0.03;
    Playback *playback = &device->playback;
    float unheard[PIECE][CHANNELS_MAX];
    double most = (double)playback->frames + seconds_at_once * (double)device->request.rate;
    for (; (double)playback->frames < fmin(frame, most); playback->frames += PIECE)
        stream_pull(playback->stream, unheard[0], PIECE);
    return (double)playback->frames >= frame;
}

// Each of the device's frames gets the stream's that is due at the same time.
static void hand_over(Device *device, DeviceWatch *watch) {
    Connection *connection = watch->connection;
    double rate = (double)connection->rate;
    int64_t shift = llround((watch->origin - device->playback.origin) * rate);
    if (!stand_in(device, (double)(connection->frames + shift) + HANDOVER_SECONDS * rate))
        return;
    connection_attach(connection, &device->playback, device->playback.frames - shift);
    watch->attached = true;
    device->state = DEVICE_PLAYING;
}

static void *watch_device(void *context) {
    Device *device = context;
    DeviceWatch watch = {device->connection, .checked_at = monotonic_seconds(), .attached = true};
    for (; !device->unwatched; sleep_seconds(WATCH_SECONDS)) {
        double now = monotonic_seconds();
        if (!watch.connection)
            watch = (DeviceWatch){device->connection, .checked_at = now, .origin = INFINITY};
        if (watch.connection && has_stopped(&watch, now)) {
            connection_detach(watch.connection);
            watch = (DeviceWatch){0};
            device->state = DEVICE_AWAY;
            device->connection = NULL;
        }
        if (!watch.attached && watch.timed_seconds > SETTLING_SECONDS)
            hand_over(device, &watch);
        else if (!watch.attached)
            stand_in(device, (now + 2 * WATCH_SECONDS - device->playback.origin) *
                                 (double)device->request.rate);
    }
    if (watch.connection)
        connection_detach(watch.connection);
    return NULL;
}

static Connection *reconnect(Device *device) {
    Failure failure = {0};
    Connection *connection =
        device->is_jack ? jack_connection_open(device->name, device->request.channels, &failure)
                        : portaudio_connection_open(&device->request, &failure);
    if (!connection)
        return NULL;
    if (connection->rate != device->request.rate)
        device->state = DEVICE_AT_ANOTHER_RATE;
    else if (connection->driver->start(connection, &failure))
        return connection;
    connection->driver->close(connection);
    return NULL;
}

static void *keep_connected(void *context) {
    Device *device = context;
    Connection *connection = device->connection;
    for (double tried_at = 0; !device->closing; sleep_seconds(2 * WATCH_SECONDS)) {
        if (connection && !device->connection) {
            if (device->is_jack)
                midi_ports_follow_jack(false);
            connection->driver->close(connection);
            connection = NULL;
        }
        if (monotonic_seconds() < tried_at + RETRY_SECONDS)
            continue;
        if (!connection)
            device->connection = connection = reconnect(device);
        if (connection && device->is_jack && !connection->lost)
            midi_ports_follow_jack(true);
        tried_at = monotonic_seconds();
    }
    if (connection)
        connection->driver->close(connection);
    device->closed = true;
    return NULL;
}

static void device_free(Device *device) {
    stream_free(device->playback.stream);
    free(device->name);
    free(device->wanted);
    free(device);
}

// A number or the default may stand for another device by the time that this one is back.
static Device *device_new(Connection *connection, const DeviceSettings *settings) {
    const char *name = settings->name;
    bool by_name = name && name[strspn(name, "0123456789")] != '\0';
    Device *device = NEW(Device, 1);
    device->name = strdup(connection->name);
    device->wanted = strdup(by_name ? name : connection->name);
    device->request = (DeviceRequest){device->wanted, !by_name, connection->rate,
                                      connection->buffer, connection->channels};
    device->is_jack = connection->is_jack;
    device->connection = connection;
    device->playback.stream =
        stream_new((double)connection->rate, connection->channels, true, settings->tapped);
    stream_expect_burst(device->playback.stream,
                        (int64_t)(connection->buffer * (double)connection->rate));
    return device;
}

static bool begin(Device *device, Connection *connection, Failure *failure) {
    program_prefault();
    if (!connection->driver->start(connection, failure))
        return false;
    connection_attach(connection, &device->playback, 0);
    DeviceWatch watch = {connection, .checked_at = monotonic_seconds()};
    while (!is_playing(connection) || stream_status(device->playback.stream).pulled == 0) {
        if (has_stopped(&watch, monotonic_seconds()))
            return failure_set(failure, NOWHERE, "the sound device '%s' does not play",
                               device->name);
        sleep_seconds(0.001);
    }
    return true;
}

// A driver may wait for ever for a server that is gone. If the connector does not come back, the
// device is left to it until the process ends.
static void finish(Device *device) {
    device->closing = true;
    double deadline = monotonic_seconds() + CLOSING_SECONDS_MAX;
    while (!device->closed && monotonic_seconds() < deadline)
        sleep_seconds(0.002);
    if (device->closed) {
        pthread_join(device->connector, NULL);
        device_free(device);
    } else {
        pthread_detach(device->connector);
    }
}

Device *device_open(const DeviceSettings *settings, Failure *failure) {
    DeviceRequest request = {
        settings->name, .buffer = settings->buffer > 0 ? settings->buffer : BUFFER_SECONDS_DEFAULT,
        settings->channels};
    int quiet = quiet_begin();
    Connection *connection =
        settings->name ? NULL : jack_connection_open(NULL, request.channels, &(Failure){0});
    connection = connection ? connection : portaudio_connection_open(&request, failure);
    Device *device = connection ? device_new(connection, settings) : NULL;
    if (device) {
        bool begun = begin(device, connection, failure);
        device->connector = thread_start(keep_connected, device);
        if (begun) {
            device->watchdog = thread_start(watch_device, device);
        } else {
            finish(device);
            device = NULL;
        }
    }
    quiet_end(quiet);
    return device;
}

void device_close(Device *device) {
    int quiet = quiet_begin();
    device->unwatched = true;
    pthread_join(device->watchdog, NULL);
    finish(device);
    quiet_end(quiet);
}

Stream *device_stream(const Device *device) {
    return device->playback.stream;
}

const char *device_name(const Device *device) {
    return device->name;
}

int64_t device_rate(const Device *device) {
    return device->request.rate;
}

double device_origin(const Device *device) {
    return device->playback.origin;
}

double device_buffer(const Device *device) {
    return device->request.buffer;
}

int64_t device_underflows(const Device *device) {
    return device->playback.underflows;
}

double device_load(const Device *device) {
    return device->playback.load;
}

DeviceState device_state(const Device *device) {
    return device->state;
}
