#include "audio/schedule/tempo_pattern.h"

enum { STEPS_KEPT_LEAST = 1024, SECONDS_KEPT = 4 };

void tempo_follow(TempoMap *map, TempoSteps *steps, Rat from) {
    steps->maps.count = 0;
    steps->read_until = from;
    map->steps = steps;
}

// Where the pattern has no tempo, the last one holds. One that fails is left alone for the rest of
// the cycle, since it may be slow to do so.
static void read_step(const TempoMap *map, Performance *performance) {
    TempoSteps *steps = map->steps;
    Rat begin = steps->read_until;
    Rat end = tempo_next_step(begin);
    Failure failure = {0};
    Rat cps = performance_tempo_at(performance, rat_div(rat_add(begin, end), rat_int(2)), &failure);
    steps->read_until = failure.failed ? rat_int(rat_floor(begin) + 1) : end;
    if (!rat_valid(cps) || rat_equal(cps, tempo_cps_at(map, begin)))
        return;
    TempoMap step = tempo_changed(map, begin, cps);
    VEC_PUSH(steps->maps, step);
}

static void forget_before(const TempoMap *map, Rat cycle) {
    TempoSteps *steps = map->steps;
    if (steps->maps.count < STEPS_KEPT_LEAST)
        return;
    size_t half = steps->maps.count / 2;
    if (steps->maps.items[half].anchor.frame >
        tempo_time_of(map, cycle).frame - SECONDS_KEPT * map->rate)
        return;
    steps->maps.count -= half;
    memmove(steps->maps.items, steps->maps.items + half, steps->maps.count * sizeof *map);
}

void tempo_read(const TempoMap *map, Performance *performance, Span span) {
    if (!map->steps)
        return;
    forget_before(map, span.begin);
    while (rat_less(map->steps->read_until, rat_int(rat_ceil(span.end) + TEMPO_AHEAD_CYCLES)))
        read_step(map, performance);
}

Rat tempo_reach(const TempoMap *map, Performance *performance, int64_t frame) {
    while (map->steps && tempo_time_of(map, map->steps->read_until).frame <= frame)
        read_step(map, performance);
    return tempo_cycle_at(map, frame);
}

FrameTime tempo_skip_to(const TempoMap *map, Performance *performance, Rat cycle) {
    while (map->steps && rat_less(map->steps->read_until, cycle)) {
        forget_before(map, map->steps->read_until);
        read_step(map, performance);
    }
    return tempo_time_of(map, cycle);
}
