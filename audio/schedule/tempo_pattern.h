// A tempo that follows a piece's pattern. The pattern is read ahead of the music, in the middle of
// each small step of a cycle, and the steps are added to a tempo map.
#pragma once
#include "audio/schedule/tempo.h"
#include "engine/piece/piece_tempo.h"

// Has the map follow from cycle `from` on, which is not within its ramp. `steps` is emptied, and
// must stay where it is. The caller frees its `maps`.
void tempo_follow(TempoMap *map, TempoSteps *steps, Rat from);

// These do nothing to a map that follows nothing.

// Reads as far as is needed to play `span`, and forgets what is long before it.
void tempo_read(const TempoMap *map, Performance *performance, Span span);
// As tempo_cycle_at, once it has read that far.
Rat tempo_reach(const TempoMap *map, Performance *performance, int64_t frame);
// As tempo_time_of, once it has read that far. It forgets all that is long before.
FrameTime tempo_skip_to(const TempoMap *map, Performance *performance, Rat cycle);
