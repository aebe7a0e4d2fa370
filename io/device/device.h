// A sound device playing a stream. If the device goes away, the stream is pulled by the system's
// clock until it comes back, so frames keep their times and the tap misses none. The libraries
// under it say nothing on the terminal, and no call here waits long for an audio server that has
// died.
#pragma once
#include "audio/realtime/stream.h"
#include "engine/base/failure.h"

typedef struct Device Device;

// Half of this is enough while each core has one other job, but not while it has several. It also
// leaves PipeWire at its usual period.
#define BUFFER_SECONDS_DEFAULT 0.1
#define BUFFER_SECONDS_MIN 0.001
#define BUFFER_SECONDS_MAX 1.0

typedef struct {
    // A device's number or any part of its name. NULL is JACK if that is running, else the system's
    // default.
    const char *name;
    double buffer; // seconds of sound that the device holds; 0 for the default
    size_t channels;
    bool tapped; // stream_read_tap gives all that it plays, from frame 0
} DeviceSettings;

// It plays at the device's own rate, and has begun to when this returns. NULL on failure.
Device *device_open(const DeviceSettings *settings, Failure *failure);
void device_close(Device *device);

Stream *device_stream(const Device *device);
const char *device_name(const Device *device);
int64_t device_rate(const Device *device);
// The monotonic time at which frame 0 was heard, as the last callback reckoned it. A callback that
// runs late makes this late.
double device_origin(const Device *device);
// The seconds of buffer that were asked for; 0 under JACK, where the server decides.
double device_buffer(const Device *device);
// How many times it has run out of sound.
int64_t device_underflows(const Device *device);
// The share of the audio thread's time that is in use.
double device_load(const Device *device);

typedef enum { DEVICE_PLAYING, DEVICE_AWAY, DEVICE_AT_ANOTHER_RATE } DeviceState;

DeviceState device_state(const Device *device);

typedef struct {
    int number;
    const char *name, *system;
    int channels;
    double rate;
    bool is_default;
} DeviceInfo;

// Visits every device that can play.
bool devices_list(void (*visit)(void *context, const DeviceInfo *device), void *context,
                  Failure *failure);
