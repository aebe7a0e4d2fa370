#include "system/clock.h"

#include <math.h>
#include <time.h>

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void sleep_seconds(double seconds) {
    struct timespec length = {(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)};
    nanosleep(&length, NULL);
}
