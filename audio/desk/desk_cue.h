// New settings for one bus's effects, as the sequencer hands them over and as the mixer gets them.
#pragma once
#include "audio/desk/bus_effect.h"
#include "engine/piece/mix.h"

#define NO_VOICE UINT32_MAX
// A side chain whose voice is not in the piece, and so is silent.
#define MISSING_VOICE (UINT32_MAX - 1)

typedef struct DeskChange {
    int64_t frame; // it takes effect in the block that holds this
    MixTarget target;
    uint32_t index; // of the voice, or of the orbit
    uint32_t key;   // the voice that is the compressor's side chain, or NO_VOICE
    BusSettings settings;
    bool only_fades; // the piece has not asked for it
} DeskChange;

typedef struct {
    DeskChange change;
    // For a voice, the router fills in these.
    uint8_t strip;
    bool opens;            // the strip was not this voice's until now
    bool has_sounded;      // then, whether the voice has had a note already,
    uint8_t buses[ORBITS]; // and the buses that its notes on each orbit go over to
} DeskCue;
