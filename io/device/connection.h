// One opening of a sound device, by one of the drivers, and all that its audio thread does. A
// stream outlasts its connections: when a device comes back, a new one carries on with it.
#pragma once
#include "audio/realtime/stream.h"
#include "engine/base/failure.h"

#include <stdatomic.h>

// What whoever is pulling the stream keeps up to date.
typedef struct {
    Stream *stream;
    int64_t frames;        // pulled so far
    _Atomic double origin; // the monotonic time at which frame 0 was heard
    _Atomic double load;
    _Atomic int64_t underflows;
} Playback;

typedef struct Connection Connection;

typedef struct {
    bool (*start)(Connection *connection, Failure *failure);
    // Frees it too. It may wait for ever for a server that has gone.
    void (*close)(Connection *connection);
    double silence_seconds_max; // a device that asks for nothing for longer has gone
} DeviceDriver;

// A driver's own struct starts with this, and it sets the first six.
struct Connection {
    const DeviceDriver *driver;
    char *name;
    int64_t rate;
    double buffer; // seconds; 0 where a server decides
    size_t channels;
    bool is_jack;
    atomic_bool lost; // the driver has been told so

    _Atomic int64_t frames; // that the device has asked for
    _Atomic double origin;  // when the first of them was heard, as the last callback reckoned it
    _Atomic int state;
    Playback *playback;
    int64_t joins_at;
};

typedef struct {
    const char *name; // as in DeviceSettings
    bool exactly;     // it is the whole name
    int64_t rate;     // 0 for the device's own
    double buffer;
    size_t channels;
} DeviceRequest;

// Each returns a connection that has not started, or NULL. A JACK client whose name is given is
// played into; with NULL it is the sound card.
Connection *jack_connection_open(const char *client, size_t channels, Failure *failure);
Connection *portaudio_connection_open(const DeviceRequest *request, Failure *failure);

// A connection plays silence until this gives it the stream, from its own frame `joins_at` on.
void connection_attach(Connection *connection, Playback *playback, int64_t joins_at);
// Once this returns, its audio thread does not touch the playback.
void connection_detach(Connection *connection);

// The audio callback's job: `count` interleaved frames, of which the first is heard `ahead` seconds
// from now.
void connection_fill(Connection *connection, float *frames, size_t count, double ahead,
                     bool underflow);
