// What becomes of each voice over all the performances of a piece.
#pragma once
#include "analysis/effort.h"
#include "engine/piece/performance.h"

typedef struct {
    Answer sounds; // in some performance; ANSWER_NO is a voice that can never sound
    // In some performance it comes to a point after which it cannot sound, though the piece never
    // ends: its `!end` net does not or, with no such line, some other voice does not.
    Answer falls_silent;
    // With ANSWER_YES to that:
    Rat silent_from;  // the earliest such point
    Answer always_so; // whether every performance comes to one
    // Why one of the first two is unknown; a constant string.
    const char *reason;
} VoiceFate;

// One for each voice; the caller frees them. The performance is the piece's own from the top, and
// the effort is for each of a few searches a voice. `surely_ends` saves one, if it is known
// that the `!end` net always does.
VoiceFate *voice_fates(Performance *performance, Effort effort, bool surely_ends);
