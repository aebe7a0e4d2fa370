// An event's controls worked out into what a voice needs. Whatever the controls, every number in a
// note is finite and in range. Lengths are in output frames.
#pragma once
#include "audio/banks/banks.h"
#include "audio/voices/pitch.h"
#include "audio/voices/units.h"
#include "engine/piece/mix.h"

// An endless sound or a loop stops here, so that a render's tail has an end.
#define NOTE_SECONDS_MAX 3600.0

// It rises to `peak` until `attack_end`, falls to `level` until `decay_end`, holds that until
// `hold_end`, and falls to nothing until `release_end`.
typedef struct {
    double attack_end, decay_end, hold_end, release_end;
    double peak, level, curve;
} Envelope;

// The envelope of a key that is let go at `gate`. All are in frames.
Envelope envelope_gated(Adsr adsr, double gate, double curve);

typedef struct {
    int orbit;
    float depth; // 0 if the note ducks nothing
    double frames;
} Duck;

// Where a unit keeps its settings and its state.
typedef struct {
    uint8_t type, settings_at;
    uint16_t state_at;
} NoteUnit;

typedef struct {
    const Sample *sample;
    double length, fade_in, fade_out;
    Envelope envelope;
    int orbit, cut;
    int bus; // the buses that it adds to: its orbit's, unless the mixer says otherwise
    bool sets_delay, sets_room;
    bool panned; // by a stage, so that the mix must not
    bool mono;
    uint16_t unit_count, state_size;
    NoteUnit units[UNIT_TYPES - LAST_SOURCE];
    _Alignas(8) uint8_t settings[UNIT_SETTINGS_BYTES];
    PitchSettings pitch;
    double gate; // how long its event holds it
    Adsr adsr;
    uint64_t sound; // for a mono note, a hash of what it plays
    Tone tone;
    float delay_seconds, delay_feedback, room_size;
    Duck duck;
} Note;

// The sound that the controls ask for; its name is NULL if they ask for none.
SoundRequest note_sound(const ControlSet *controls);

// False if it would make no sound.
bool note_make(Note *note, const Onset *onset, const Sample *sample, double rate);
// The onset's frame, after `lag` and `offset`.
int64_t note_frame(const Onset *onset, double rate);
