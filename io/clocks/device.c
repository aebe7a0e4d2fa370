// The frames that a sound device has played. This clock owns the device.
#include "io/backends.h"
#include "system/clock.h"

#include <math.h>

typedef struct {
    Clock clock;
    Device *device;
    Outputs *outputs;
    int64_t underflows_seen;
    DeviceState state_seen;
} DeviceClock;

static int64_t now(const Clock *clock) {
    int64_t frame = (int64_t)floor(frame_clock_frame(&clock->frames, monotonic_seconds()));
    int64_t pulled = stream_status(clock->stream).pulled;
    return MIN_OF(frame, pulled);
}

static void follow_underflow(DeviceClock *own) {
    // The device has lost time, which sightings alone would take a second to be sure of.
    own->clock.frames.origin = device_origin(own->device);
    if (device_buffer(own->device) > 0)
        outputs_warn_once(own->outputs, NOWHERE,
                          "the sound device ran out of sound; if it crackles, try --buffer %g",
                          fmin(2 * device_buffer(own->device), BUFFER_SECONDS_MAX));
}

static void report(DeviceClock *own, DeviceState state) {
    Diagnostics *said = outputs_diagnostics(own->outputs);
    const char *name = device_name(own->device);
    if (state == DEVICE_PLAYING)
        diagnose(said, SEVERITY_WARNING, NOWHERE, "the sound device '%s' is back", name);
    else if (own->state_seen == DEVICE_PLAYING)
        diagnose(said, SEVERITY_WARNING, NOWHERE,
                 "the sound device '%s' has stopped; the set goes on, and will be heard again "
                 "when it returns",
                 name);
    if (state == DEVICE_AT_ANOTHER_RATE)
        diagnose(said, SEVERITY_WARNING, NOWHERE,
                 "'%s' now runs at another rate; start it at %.0f Hz to hear the set", name,
                 own->clock.frames.rate);
    own->state_seen = state;
}

static void follow(Clock *clock) {
    DeviceClock *own = (DeviceClock *)clock;
    Device *device = own->device;
    int64_t underflows = device_underflows(device);
    if (underflows != own->underflows_seen)
        follow_underflow(own);
    own->underflows_seen = underflows;
    double time = monotonic_seconds();
    frame_clock_sight(&clock->frames, (time - device_origin(device)) * clock->frames.rate, time);
    DeviceState state = device_state(device);
    if (state != own->state_seen)
        report(own, state);
}

static void add_status(const Clock *clock, OutputStatus *status) {
    const Device *device = ((const DeviceClock *)clock)->device;
    status->load = device_load(device);
    status->underflows = device_underflows(device);
}

static void close_device(Clock *clock) {
    device_close(((DeviceClock *)clock)->device);
}

Clock *device_clock_open(const OutputContext *opening) {
    static const ClockBackend backend = {now, follow, add_status, close_device};
    Device *device = opening->device;
    if (!device)
        return NULL;
    if (opening->settings->buffer > 0 && device_buffer(device) == 0)
        outputs_warn_once(opening->outputs, NOWHERE,
                          "--buffer does nothing under JACK, whose server sets the period");
    FrameClock frames = frame_clock((double)device_rate(device), device_origin(device));
    DeviceClock *clock = NEW(DeviceClock, 1);
    *clock = (DeviceClock){
        {&backend, frames, device_stream(device)}, device, .outputs = opening->outputs};
    return &clock->clock;
}
