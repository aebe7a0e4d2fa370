// A channel strip: the settings of one bus's effects, which glide to each change over two blocks,
// and the running of a sound through them. How they glide never depends on the sound.
#pragma once
#include "audio/desk/bus_effect.h"

// All zeros is one with every effect off.
typedef struct {
    BusSettings target;
    BusSettings oldest, older, newest; // as in an EffectBlock
    float wet_from[BUS_EFFECTS], wet_to[BUS_EFFECTS];
    unsigned running; // a bit for each effect that is heard in this block
} Strip;

// `at_once` is for a bus that has made no sound yet, where there is nothing to click.
void strip_set(Strip *strip, const BusSettings *settings, bool at_once);
// Call it once before each block.
void strip_advance(Strip *strip);

// What the effects remember of one stereo sound.
typedef struct {
    char *memory;     // strip_memory_size bytes, not its own
    unsigned running; // the effects whose memory is in use
} StripMemory;

size_t strip_memory_size(double rate);
// How many EffectGains a strip works out for each block.
size_t strip_gain_count(void);

// `block` gives all but the controls; its `gains` are the first of strip_gain_count.
void strip_run(const Strip *strip, StripMemory *memory, EffectBlock block, Row sides[2]);
