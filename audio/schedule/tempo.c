#include "audio/schedule/tempo.h"

#include <math.h>

// Later than any music, and small enough that sums of such times do not overflow.
static const long double FAR_AWAY = 0x1p60L;

static long double within_reach(long double number) {
    return fmaxl(-FAR_AWAY, fminl(number, FAR_AWAY));
}

static long double widened(Rat number) {
    return (long double)number.num / (long double)number.den;
}

FrameTime frame_time_after(FrameTime time, double frames) {
    double later = time.fraction + frames, whole = floor(later + 0.5);
    return (FrameTime){time.frame + (int64_t)whole, later - whole};
}

TempoMap tempo_map(int64_t rate, Rat cps, Rat cycle, int64_t frame) {
    return (TempoMap){.rate = rate, .cps = cps, .anchor_cycle = cycle, .anchor = {frame, 0}};
}

TempoMap tempo_changed(const TempoMap *map, Rat cycle, Rat cps) {
    return (TempoMap){map->rate, cps, cycle, tempo_time_of(map, cycle)};
}

FrameTime tempo_time_of(const TempoMap *map, Rat cycle) {
    Rat frames = rat_mul(rat_sub(cycle, map->anchor_cycle), rat_div(rat_int(map->rate), map->cps));
    FrameTime time = map->anchor;
    if (rat_valid(frames) && fabsl(widened(frames)) < FAR_AWAY) {
        time.frame += frames.num / frames.den;
        return frame_time_after(time, (double)(frames.num % frames.den) / (double)frames.den);
    }
    // The fraction is too long to hold, but nineteen digits of it find the same frame.
    long double near = within_reach((widened(cycle) - widened(map->anchor_cycle)) *
                                    (long double)map->rate / widened(map->cps));
    time.frame += (int64_t)near;
    return frame_time_after(time, (double)(near - truncl(near)));
}

Rat tempo_cycle_at(const TempoMap *map, int64_t frame) {
    long double frames = (long double)(frame - map->anchor.frame) - map->anchor.fraction;
    long double cycle =
        widened(map->anchor_cycle) + frames * widened(map->cps) / (long double)map->rate;
    return rat_make((int64_t)within_reach(ceill(cycle * TEMPO_GRID)), TEMPO_GRID);
}
