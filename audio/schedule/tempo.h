// The one place where cycles become frames. Every time is worked out from the anchor in exact
// arithmetic and rounded once, so an onset is within half a frame however long the piece has run.
#pragma once
#include "engine/base/memory.h"
#include "engine/base/rat.h"

// The nearest frame, and how far after it (from −0.5 to 0.5 frames) the time really is.
typedef struct {
    int64_t frame;
    double fraction;
} FrameTime;

FrameTime frame_time_after(FrameTime time, double frames);

typedef struct TempoMap TempoMap;

// The tempi that a pattern has given so far (tempo_pattern.h): steady maps, by their anchors.
typedef struct {
    VEC(TempoMap) maps;
    Rat read_until;
} TempoSteps;

enum {
    // In a cycle. Thirty-second notes and their triplets fall on them, and so do MIDI's pulses.
    TEMPO_STEPS = 96,
    // The steps are known this far ahead of a note.
    TEMPO_AHEAD_CYCLES = 4,
};

// From its anchor it has a ramp, then a steady tempo, then steps; it may lack the first and the
// last. Before the anchor, `cps` holds.
struct TempoMap {
    int64_t rate; // frames a second
    Rat cps;      // positive
    Rat anchor_cycle;
    FrameTime anchor;
    // Over so many cycles, if that is above zero, the tempo goes evenly to `ramp_cps`.
    Rat ramp_cycles, ramp_cps;
    TempoSteps *steps; // not its own; or NULL
    Rat offset;        // if valid, it is taken from each cycle that the map is asked about
};

// A map on which `cycle` falls on `frame`: a start, or a seek.
TempoMap tempo_map(int64_t rate, Rat cps, Rat cycle, int64_t frame);
// A map that goes on from where this one is at `cycle`, at another, steady tempo.
TempoMap tempo_changed(const TempoMap *map, Rat cycle, Rat cps);

// The same, but the tempo takes `cycles` to get there.
TempoMap tempo_ramped(const TempoMap *map, Rat cycle, Rat cps, Rat cycles);
// A map that has `to` at `time`, and goes on from there as this one does from `from`, but for
// steps.
TempoMap tempo_moved(const TempoMap *map, Rat from, Rat to, FrameTime time);
// The part of the map that holds at that frame, which has no pointer.
TempoMap tempo_near(const TempoMap *map, int64_t frame);

static inline bool tempo_is_steady(const TempoMap *map) {
    return map->ramp_cycles.num == 0 && !map->steps;
}
static inline Rat tempo_next_step(Rat cycle) {
    return rat_make(rat_floor(rat_mul(cycle, rat_int(TEMPO_STEPS))) + 1, TEMPO_STEPS);
}
static inline Rat tempo_ramp_end(const TempoMap *map) {
    return map->ramp_cycles.num > 0 ? rat_add(map->anchor_cycle, map->ramp_cycles)
                                    : map->anchor_cycle;
}

// Within a ramp it is rounded, to a millionth of a beat a minute.
Rat tempo_cps_at(const TempoMap *map, Rat cycle);
FrameTime tempo_time_of(const TempoMap *map, Rat cycle);
// How long a note lasts. Beyond the steps that are sure to be known, the tempo is taken to hold.
double tempo_seconds(const TempoMap *map, Rat begin, double cycles);

// Bounds of queries lie on this grid of a cycle, which keeps their fractions small.
enum { TEMPO_GRID = 1 << 14 };
// The first point of the grid that is not before the frame.
Rat tempo_cycle_at(const TempoMap *map, int64_t frame);
