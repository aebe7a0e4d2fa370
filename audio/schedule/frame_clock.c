#include "audio/schedule/frame_clock.h"

#include <math.h>

// A sound card's crystal is within this share of the computer's.
#define DRIFT_MAX 300e-6
// If for a whole window every sighting is later than this, the device has lost time.
#define WINDOW_SECONDS 0.5
#define LOST_SECONDS 0.002

FrameClock frame_clock(double rate, double origin) {
    return (FrameClock){rate, origin, origin, origin, INFINITY};
}

void frame_clock_sight(FrameClock *clock, double frame, double now) {
    double origin = now - frame / clock->rate;
    clock->origin = fmin(origin, clock->origin + DRIFT_MAX * (now - clock->last_sighting));
    clock->last_sighting = now;
    clock->window_origin = fmin(clock->window_origin, origin);
    if (now - clock->window_start < WINDOW_SECONDS)
        return;
    if (clock->window_origin > clock->origin + LOST_SECONDS)
        clock->origin = clock->window_origin;
    clock->window_start = now;
    clock->window_origin = INFINITY;
}
