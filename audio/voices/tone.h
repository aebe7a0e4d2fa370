// What can change while a note sounds: every control that the table says can move, and a few
// numbers that are worked out from them. TONE_CUTOFF, for example, is the index of `cutoff`.
#pragma once
#include "audio/schedule/onset.h"

#define SAMPLER CONTROL_FOR_SAMPLER
#define DIRT 0
#define DESK 0
#define MIDI 0
#define MOVES CONTROL_MOVES
#define FOLLOWS 0
typedef enum {
    TONE_LEVEL,
    TONE_LEFT,
    TONE_RIGHT,
    TONE_ROOM_SEND,
    TONE_PITCH, // in semitones, `speed` included and `n` not
// A control that cannot move takes no room, so its name must not be used.
#define CONTROL(id, names, type, usual, least, most, traits, ...)                                  \
    TONE_##id, TONE_AFTER_##id = TONE_##id - ((traits) != (SAMPLER | MOVES)),
#include "engine/pattern/control_table.h"
#undef CONTROL
    TONE_PARTS,
} TonePart;
#undef SAMPLER
#undef DIRT
#undef DESK
#undef MIDI
#undef MOVES
#undef FOLLOWS

// All are finite and in range.
typedef struct {
    float of[TONE_PARTS];
} Tone;

Tone note_tone(const ControlSet *controls);
