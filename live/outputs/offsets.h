// How much later than the others each output is to be, so that all are heard together.
#pragma once
#include "engine/base/text.h"

typedef enum {
    OFFSET_SAMPLER,
    OFFSET_DIRT,
    OFFSET_OSC,
    OFFSET_MIDI,
    OFFSET_LINK,
    OFFSET_MIDI_SYNC,
    OFFSET_COUNT
} OffsetId;

enum { OFFSET_MILLISECONDS_MAX = 500 };

typedef struct {
    double seconds[OFFSET_COUNT];
} Offsets;

// Sets one from a word such as `midi=-12`. Adds a message if it returns false.
bool offsets_set(Offsets *offsets, const char *word, Text *messages);
// Appends a line for each.
void offsets_write(const Offsets *offsets, Text *out);

// The sampler's frames are the clock, so it is held back by bringing all else forward.
static inline double offsets_shift(const Offsets *offsets, OffsetId id) {
    return offsets->seconds[id] - offsets->seconds[OFFSET_SAMPLER];
}
