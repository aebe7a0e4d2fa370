// The one place where cycles become frames. Every time is worked out from the anchor in exact
// arithmetic and rounded once, so an onset is within half a frame however long the piece has run.
#pragma once
#include "engine/base/rat.h"

// The nearest frame, and how far after it (from −0.5 to 0.5 frames) the time really is.
typedef struct {
    int64_t frame;
    double fraction;
} FrameTime;

FrameTime frame_time_after(FrameTime time, double frames);

typedef struct {
    int64_t rate; // frames a second
    Rat cps;      // positive
    Rat anchor_cycle;
    FrameTime anchor;
} TempoMap;

// A map on which `cycle` falls on `frame`: a start, or a seek.
TempoMap tempo_map(int64_t rate, Rat cps, Rat cycle, int64_t frame);
// A map that goes on from where this one is at `cycle`, at another tempo.
TempoMap tempo_changed(const TempoMap *map, Rat cycle, Rat cps);

FrameTime tempo_time_of(const TempoMap *map, Rat cycle);

// Bounds of queries lie on this grid of a cycle, which keeps their fractions small.
enum { TEMPO_GRID = 1 << 14 };
// The first point of the grid that is not before the frame.
Rat tempo_cycle_at(const TempoMap *map, int64_t frame);
