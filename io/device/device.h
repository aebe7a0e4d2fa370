// A sound device, through PortAudio, playing a stream. The libraries under it say nothing on the
// terminal, and no call here waits long for an audio server that has died.
#pragma once
#include "audio/realtime/stream.h"
#include "engine/base/failure.h"

typedef struct Device Device;

// `name` is a device's number or any part of its name; NULL is JACK if that is running, else the
// system's default. It plays at the device's own rate, from frame 0, at once.
Device *device_open(const char *name, bool tapped, Failure *failure);
void device_close(Device *device);

Stream *device_stream(const Device *device);
const char *device_name(const Device *device);
int64_t device_rate(const Device *device);
// Seconds from a callback to its first frame being heard.
double device_latency(const Device *device);
// The share of the audio thread's time that is in use.
double device_load(const Device *device);

// Call it often. False once the device has asked for no sound for a while.
bool device_is_alive(Device *device, double now);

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
