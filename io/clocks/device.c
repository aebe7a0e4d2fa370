// The frames that a sound device has played. This clock owns the device.
#include "io/backends.h"
#include "system/clock.h"

#include <math.h>

typedef struct {
    Clock clock;
    Device *device;
} DeviceClock;

static int64_t now(const Clock *clock) {
    int64_t frame = (int64_t)floor(frame_clock_frame(&clock->frames, monotonic_seconds()));
    int64_t pulled = stream_status(clock->stream).pulled;
    return MIN_OF(frame, pulled);
}

static bool follow(Clock *clock, Failure *failure) {
    Device *device = ((DeviceClock *)clock)->device;
    StreamStatus status = stream_status(clock->stream);
    double time = monotonic_seconds(), unheard = device_latency(device) * clock->frames.rate;
    if (status.pulled > 0)
        frame_clock_sight(&clock->frames, (double)status.pull_start - unheard, time);
    return device_is_alive(device, time) ||
           failure_set(
               failure, NOWHERE,
               "the sound device '%s' has stopped: its server has died, or it was unplugged",
               device_name(device));
}

static void add_status(const Clock *clock, OutputStatus *status) {
    status->load = device_load(((const DeviceClock *)clock)->device);
}

static void close_device(Clock *clock) {
    device_close(((DeviceClock *)clock)->device);
}

Clock *device_clock_open(const Opening *opening) {
    static const ClockBackend backend = {now, follow, add_status, close_device};
    Device *device = opening->device;
    if (!device)
        return NULL;
    // The first callback tells how large the device's buffer is.
    Stream *stream = device_stream(device);
    while (stream_status(stream).pulled == 0 && device_is_alive(device, monotonic_seconds()))
        sleep_seconds(0.001);
    FrameClock frames =
        frame_clock((double)device_rate(device), monotonic_seconds() + device_latency(device));
    DeviceClock *clock = NEW(DeviceClock, 1);
    *clock = (DeviceClock){{&backend, frames, stream}, device};
    return &clock->clock;
}
