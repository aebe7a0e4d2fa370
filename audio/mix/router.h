// Decides which bus each note adds to. A voice with effects of its own gets a strip, and a channel
// for each orbit that it plays on; any other note goes straight to its orbit.
//
// It sees the cues in order, some blocks before the desk does, and writes its decisions into them.
// They depend on nothing but the cues, so every stem's mixer and every thread makes the same ones.
#pragma once
#include "audio/voices/buses.h"
#include "audio/voices/cue.h"

enum {
    // Twice what a piece may have, so that those of a piece and of its edit fit together.
    VOICE_STRIPS = 2 * MIXED_VOICES_MAX,
    // Voices whose numbers differ by this share a record, which at worst opens a needless channel.
    VOICE_RECORDS = 256,
};

// All zeros is one with no strips.
typedef struct {
    struct {
        uint32_t voice;
        int64_t last_cue;
        uint8_t buses[ORBITS]; // 0 where it has no channel
    } strips[VOICE_STRIPS];
    size_t strip_count;
    struct {
        uint8_t *owner; // the entry of a strip's `buses` that leads here, or NULL
        int64_t busy_until;
    } channels[DESK_CHANNELS];
    struct {
        unsigned orbits; // a bit for each that it has played on
        int64_t sounds_until;
    } voices[VOICE_RECORDS];
} Router;

void router_route(Router *router, Cue *cue);
// For each note that is sounding when a cue `opens` a strip.
void router_move_note(void *cue, uint32_t voice, Note *note);
