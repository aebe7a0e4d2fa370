// JACK, through its own library. PortAudio cannot be used again once a JACK server has died.
#include "io/device/connection.h"

#ifdef PETRICHOR_JACK

#include "system/prefault.h"

#include <jack/jack.h>
#include <stdio.h>

// JACK's longest period.
enum { PERIOD_MAX = 8192 };

typedef struct {
    Connection connection;
    jack_client_t *client;
    jack_port_t *ports[CHANNELS_MAX];
    const char **targets; // ends with NULL
    double latency;
    atomic_bool overran;
    float frames[PERIOD_MAX * CHANNELS_MAX];
} JackConnection;

static int process(jack_nframes_t count, void *context) {
    JackConnection *jack = context;
    if (count > PERIOD_MAX)
        return 1;
    double late = jack_frames_since_cycle_start(jack->client) / (double)jack->connection.rate;
    connection_fill(&jack->connection, jack->frames, count, jack->latency - late,
                    atomic_exchange(&jack->overran, false));
    size_t channels = jack->connection.channels;
    for (size_t side = 0; side < channels; side++) {
        float *out = jack_port_get_buffer(jack->ports[side], count);
        for (size_t n = 0; n < count; n++)
            out[n] = jack->frames[n * channels + side];
    }
    return 0;
}

static int note_overrun(void *jack) {
    ((JackConnection *)jack)->overran = true;
    return 0;
}

static void note_shutdown(void *connection) {
    ((Connection *)connection)->lost = true;
}

static bool start(Connection *connection, Failure *failure) {
    JackConnection *jack = (JackConnection *)connection;
    jack_client_t *client = jack->client;
    bool fine = true;
    for (size_t side = 0; side < connection->channels && fine; side++) {
        char name[sizeof "out_18446744073709551615"];
        snprintf(name, sizeof name, "out_%zu", side + 1);
        jack->ports[side] =
            jack_port_register(client, name, JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
        fine = jack->ports[side];
    }
    jack_latency_range_t latency = {0};
    jack_port_t *target = jack_port_by_name(client, jack->targets[0]);
    if (target)
        jack_port_get_latency_range(target, JackPlaybackLatency, &latency);
    jack->latency = latency.max / (double)connection->rate;
    memory_prefault(jack->frames, PERIOD_MAX * connection->channels * sizeof(float));
    jack_set_process_callback(client, process, jack);
    jack_set_xrun_callback(client, note_overrun, jack);
    jack_on_shutdown(client, note_shutdown, jack);
    fine = fine && jack_activate(client) == 0;
    // Channels that the device lacks are left for the user to connect, but a mono one gets both
    // sides.
    for (size_t side = 0; side < connection->channels && jack->targets[side] && fine; side++)
        jack_connect(client, jack_port_name(jack->ports[side]), jack->targets[side]);
    if (fine && !jack->targets[1])
        jack_connect(client, jack_port_name(jack->ports[1]), jack->targets[0]);
    return fine ||
           failure_set(failure, NOWHERE, "the JACK server would not take the player's ports");
}

static void close_client(Connection *connection) {
    JackConnection *jack = (JackConnection *)connection;
    jack_free(jack->targets);
    jack_client_close(jack->client);
    free(connection->name);
    free(jack);
}

// The sound inputs of one client. The caller frees them with jack_free.
static const char **find_targets(jack_client_t *client, const char *wanted) {
    const char *type = JACK_DEFAULT_AUDIO_TYPE;
    const char **ports =
        wanted ? NULL : jack_get_ports(client, NULL, type, JackPortIsInput | JackPortIsPhysical);
    ports = ports ? ports : jack_get_ports(client, NULL, type, JackPortIsInput);
    if (!ports || !ports[0])
        return ports;
    const char *name = wanted ? wanted : ports[0];
    size_t length = wanted ? strlen(name) : strcspn(name, ":"), kept = 0;
    for (const char **port = ports; *port; port++)
        if (strncmp(*port, name, length) == 0 && (*port)[length] == ':')
            ports[kept++] = *port;
    ports[kept] = NULL;
    return ports;
}

static void ignore(const char *message) {
    (void)message;
}

Connection *jack_connection_open(const char *client, size_t channels, Failure *failure) {
    // The server says when it goes, so silence is most likely a server that waits for a client.
    static const DeviceDriver driver = {start, close_client, .silence_seconds_max = 2};
    jack_set_error_function(ignore);
    jack_set_info_function(ignore);
    JackConnection *jack = NEW(JackConnection, 1);
    jack->client = jack_client_open("petrichor", JackNoStartServer, NULL);
    if (!jack->client) {
        free(jack);
        failure_set(failure, NOWHERE, "no JACK server is running");
        return NULL;
    }
    jack->targets = find_targets(jack->client, client);
    if (!jack->targets || !jack->targets[0]) {
        close_client(&jack->connection);
        failure_set(failure, NOWHERE, "the JACK server has no ports to play into");
        return NULL;
    }
    jack->connection =
        (Connection){&driver, strndup(jack->targets[0], strcspn(jack->targets[0], ":")),
                     jack_get_sample_rate(jack->client), .channels = channels, .is_jack = true};
    return &jack->connection;
}

#else

Connection *jack_connection_open(const char *client, size_t channels, Failure *failure) {
    (void)client, (void)channels;
    failure_set(failure, NOWHERE, "this copy was built without JACK");
    return NULL;
}

#endif
