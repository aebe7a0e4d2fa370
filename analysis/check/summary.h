// What a musician wants to know of a piece as a whole: how long it is, its sections, and what
// becomes of its voices. Whatever is not found within a few milliseconds is left unknown.
#pragma once
#include "analysis/voice_fate.h"

typedef struct {
    uint32_t place;
    Rat from;
    size_t repeats; // how often it is played in a row
} SongSection;

// The sections of one net under this seed, one after another.
typedef struct {
    const Net *net; // NULL if no net has any
    VEC(SongSection) sections;
    Rat until;
    bool goes_on; // to others that are not listed
} TimeLine;

// All zeros holds nothing.
typedef struct {
    Repeat repeat;         // under this seed
    Rat shortest, longest; // over all seeds, if the `!end` net has choices and these are known
    bool may_not_end;      // under some seed; then there is no longest
    // With no `!end`, `repeat` ends with the notes, and the nets may stop at another time.
    const Net *last_to_stop; // NULL if there is an `!end`, the notes go on, or no net stops
    Rat stops_at;
    TimeLine time_line;
    VoiceFate *voices;
} Summary;

// The performance is the piece's own from the top. Its runs have been followed already, and
// `runs_known` says whether each came to a loop or a stop.
Summary summary_of(Performance *performance, Effort effort, bool runs_known);
void summary_free(Summary *summary);

// Its `voices` alone, as voice_fates gives them.
VoiceFate *summary_voices(Performance *performance, Effort effort, bool surely_ends);
