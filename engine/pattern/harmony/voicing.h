// Lays a chord's notes out as a player would. Each chord is turned until its top (or bottom) note
// is as near as can be to one fixed note, the anchor. So the voices of neighbouring chords lie
// close together, yet a chord's voicing does not depend on what came before it, or on where playing
// began.
#pragma once
#include "engine/pattern/harmony.h"

typedef enum { VOICING_BELOW, VOICING_ABOVE, VOICING_DUCK, VOICING_ROOT } VoicingMode;
typedef enum {
    VOICING_CLOSE,
    VOICING_OPEN,
    VOICING_SPREAD,
    VOICING_TRIADS,
    VOICING_SHELL,
    VOICING_GUIDETONES,
    VOICING_ROOTLESS,
    VOICING_LEFTHAND, // another name for it
} VoicingStyle;

// In the order above, then NULL.
extern const char *const voicing_modes[], *const voicing_styles[];

typedef struct {
    VoicingStyle style;
    VoicingMode mode;
    bool has_anchor;
    int anchor;    // a note
    int inversion; // how many more times the lowest note goes to the top
} VoicingRequest;

// The notes, from the lowest; there is at least one.
Intervals voicing_of(const ChordSymbol *symbol, VoicingRequest request);
