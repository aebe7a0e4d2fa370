// Relates frames to the system's monotonic clock, for outputs that are timed in seconds.
//
// A sound device's frames are the real clock, and this follows them. The count is seen some time
// after each step of it, never before, so the truth is the earliest of many sightings.
#pragma once

typedef struct {
    double rate;
    double origin; // the time of frame 0
    double last_sighting;
    double window_start, window_origin; // the earliest origin seen lately
} FrameClock;

// Until it is told otherwise, it runs at exactly `rate`.
FrameClock frame_clock(double rate, double origin);
// Tells it that `frame` had been reached by the time `now`.
void frame_clock_sight(FrameClock *clock, double frame, double now);

static inline double frame_clock_time(const FrameClock *clock, double frame) {
    return clock->origin + frame / clock->rate;
}
static inline double frame_clock_frame(const FrameClock *clock, double time) {
    return (time - clock->origin) * clock->rate;
}
