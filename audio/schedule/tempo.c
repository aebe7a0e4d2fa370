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
    return (TempoMap){map->rate, cps, cycle, .anchor = tempo_time_of(map, cycle)};
}

TempoMap tempo_ramped(const TempoMap *map, Rat cycle, Rat cps, Rat cycles) {
    Rat from = tempo_cps_at(map, cycle);
    if (cycles.num <= 0 || rat_equal(from, cps))
        return tempo_changed(map, cycle, cps);
    TempoMap ramp = tempo_changed(map, cycle, from);
    ramp.ramp_cycles = cycles;
    ramp.ramp_cps = cps;
    return ramp;
}

TempoMap tempo_moved(const TempoMap *map, Rat from, Rat to, FrameTime time) {
    TempoMap moved = {map->rate, tempo_cps_at(map, from), to, .anchor = time};
    if (map->ramp_cycles.num > 0 && rat_less(from, tempo_ramp_end(map))) {
        moved.ramp_cycles = rat_sub(tempo_ramp_end(map), from);
        moved.ramp_cps = map->ramp_cps;
    }
    return moved;
}

// The tempo's gain in each cycle of the ramp. Time is the integral of 1/cps, which is a logarithm.
static long double slope_of(const TempoMap *map) {
    return (widened(map->ramp_cps) - widened(map->cps)) / widened(map->ramp_cycles);
}

static FrameTime time_in_ramp(const TempoMap *map, long double cycles) {
    long double slope = slope_of(map), cps = widened(map->cps);
    long double seconds = slope == 0 ? cycles / cps : log1pl(slope * cycles / cps) / slope;
    return frame_time_after(map->anchor, (double)(seconds * (long double)map->rate));
}

static TempoMap after_ramp(const TempoMap *map) {
    return (TempoMap){map->rate, map->ramp_cps, tempo_ramp_end(map),
                      .anchor = time_in_ramp(map, widened(map->ramp_cycles))};
}

static bool starts_by(const TempoMap *part, Rat cycle, int64_t frame) {
    return rat_valid(cycle) ? !rat_less(cycle, part->anchor_cycle) : part->anchor.frame < frame;
}

// The steady map or the ramp that holds at a cycle of the map's own or, if that is invalid, a
// frame.
static TempoMap part_at(const TempoMap *map, Rat cycle, int64_t frame) {
    size_t low = 0, high = map->steps ? map->steps->maps.count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (starts_by(&map->steps->maps.items[middle], cycle, frame))
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0)
        return map->steps->maps.items[low - 1];
    TempoMap part = map->ramp_cycles.num > 0 ? after_ramp(map) : *map;
    if (!starts_by(&part, cycle, frame))
        part = *map;
    if (!starts_by(&part, cycle, frame))
        part.ramp_cycles = RAT_ZERO;
    return part;
}

TempoMap tempo_near(const TempoMap *map, int64_t frame) {
    bool is_on_steps =
        map->steps && map->steps->maps.count > 0 && map->steps->maps.items->anchor.frame < frame;
    TempoMap near = is_on_steps ? part_at(map, RAT_INVALID, frame) : *map;
    near.steps = NULL;
    return near;
}

static Rat own_cycle(const TempoMap *map, Rat cycle) {
    return rat_valid(map->offset) ? rat_sub(cycle, map->offset) : cycle;
}

Rat tempo_cps_at(const TempoMap *map, Rat cycle) {
    const int64_t fineness = 240000000;
    if (tempo_is_steady(map))
        return map->cps;
    cycle = own_cycle(map, cycle);
    TempoMap part = part_at(map, cycle, 0);
    if (part.ramp_cycles.num == 0)
        return part.cps;
    long double gain = slope_of(&part) * (widened(cycle) - widened(part.anchor_cycle));
    return rat_make(MAX_OF(llroundl((widened(part.cps) + gain) * (long double)fineness), 1),
                    fineness);
}

static FrameTime steady_time_of(const TempoMap *map, Rat cycle) {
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

FrameTime tempo_time_of(const TempoMap *map, Rat cycle) {
    cycle = own_cycle(map, cycle);
    if (tempo_is_steady(map))
        return steady_time_of(map, cycle);
    TempoMap part = part_at(map, cycle, 0);
    return part.ramp_cycles.num > 0
               ? time_in_ramp(&part, widened(cycle) - widened(part.anchor_cycle))
               : steady_time_of(&part, cycle);
}

double tempo_seconds(const TempoMap *map, Rat begin, double cycles) {
    if (tempo_is_steady(map))
        return cycles / rat_to_double(map->cps);
    double known = fmin(cycles, map->steps ? TEMPO_AHEAD_CYCLES - 1 : 1e6);
    Rat end = rat_make((int64_t)floor((rat_to_double(begin) + known) * TEMPO_GRID), TEMPO_GRID);
    end = rat_max(end, begin);
    FrameTime from = tempo_time_of(map, begin), to = tempo_time_of(map, end);
    double rest = cycles - (rat_to_double(end) - rat_to_double(begin));
    return ((double)(to.frame - from.frame) + to.fraction - from.fraction) / (double)map->rate +
           rest / rat_to_double(tempo_cps_at(map, end));
}

Rat tempo_cycle_at(const TempoMap *map, int64_t frame) {
    TempoMap part = part_at(map, RAT_INVALID, frame);
    long double frames = (long double)(frame - part.anchor.frame) - part.anchor.fraction;
    long double cycles = frames * widened(part.cps) / (long double)map->rate;
    long double slope = part.ramp_cycles.num > 0 ? slope_of(&part) : 0;
    if (slope != 0)
        cycles = expm1l(slope * frames / (long double)map->rate) * widened(part.cps) / slope;
    cycles += widened(part.anchor_cycle);
    if (rat_valid(map->offset))
        cycles += widened(map->offset);
    return rat_make((int64_t)within_reach(ceill(cycles * TEMPO_GRID)), TEMPO_GRID);
}
