// What a piece asks of the mixing desk: the patterns that set the effects on each bus.
#pragma once
#include "engine/value/value.h"

enum {
    // As many as SuperDirt starts with; a larger index wraps.
    ORBITS = 12,
    // Voices that have effects of their own or are a side chain.
    MIXED_VOICES_MAX = 48,
};

typedef enum { MIX_VOICE, MIX_ORBIT, MIX_MASTER } MixTarget;

typedef struct {
    MixTarget target;
    uint32_t index; // of the voice, or of the orbit
    SourceSpan at;
    // Whether it is a voice whose own notes carry the desk's controls, as in s("pad").chorus(1).
    bool reads_notes;
    // Patterns of controls, from its `mix` lines. Each is read on its own, so that a rest in one
    // leaves the others alone, and a later one overrides an earlier.
    VEC(Value) layers;
    uint32_t key; // the voice that its `sidechain` names, or NO_INDEX
} MixBus;
