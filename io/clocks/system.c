// The system's monotonic clock, counted in frames, for when there is no sound device.
#include "io/backends.h"
#include "system/clock.h"

#include <math.h>

static int64_t now(const Clock *clock) {
    return (int64_t)floor(frame_clock_frame(&clock->frames, monotonic_seconds()));
}

Clock *system_clock_open(const OutputContext *opening) {
    static const ClockBackend backend = {.now = now};
    const double rate = 48000;
    (void)opening;
    Clock *clock = NEW(Clock, 1);
    *clock = (Clock){&backend, frame_clock(rate, monotonic_seconds()), NULL};
    return clock;
}
