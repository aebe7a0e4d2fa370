// A voice's fade in or out. Its gain follows a quarter of a sine wave, so that two voices which
// cross keep their power between them.
#pragma once
#include <math.h>
#include <stdbool.h>

// All zeros is none.
typedef struct {
    double begin, end; // in cycles
    double from, to;   // how far up the fader is, from 0 to 1
} Fade;

static inline bool fade_exists(Fade fade) {
    return fade.end > fade.begin;
}

static inline double fade_position(Fade fade, double cycle) {
    if (!fade_exists(fade))
        return 1;
    if (cycle >= fade.end)
        return fade.to;
    return fade.from +
           (fade.to - fade.from) * fmax(cycle - fade.begin, 0) / (fade.end - fade.begin);
}

static inline double fade_gain(Fade fade, double cycle) {
    return sin(fade_position(fade, cycle) * asin(1));
}

// Whether it has faded right out by then.
static inline bool fade_has_closed(Fade fade, double cycle) {
    return fade_exists(fade) && fade.to == 0 && cycle >= fade.end;
}
