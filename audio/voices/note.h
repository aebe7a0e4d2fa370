// An event's controls worked out into what a voice needs, by SuperDirt's formulas. Whatever the
// controls, every number in a note is finite and in range. Lengths are in output frames.
#pragma once
#include "audio/banks/banks.h"
#include "audio/schedule/onset.h"

// As many as SuperDirt starts with; a larger index wraps.
enum { ORBITS = 12 };
// An endless sound or a loop stops here, so that a render's tail has an end.
#define NOTE_SECONDS_MAX 3600.0

// What can change while a note sounds.
typedef enum {
    TONE_LEVEL,
    TONE_LEFT,
    TONE_RIGHT,
    TONE_DELAY,
    TONE_ROOM,
    TONE_HCUTOFF,
    TONE_HRESONANCE,
    TONE_BANDF,
    TONE_BANDQ,
    TONE_CUTOFF,
    TONE_RESONANCE,
    TONE_PARTS,
} TonePart;

typedef struct {
    float of[TONE_PARTS];
} Tone;

// In the order that the sound goes through them.
typedef enum {
    STAGE_VOWEL,
    STAGE_SHAPE,
    STAGE_HIGH_PASS,
    STAGE_BAND_PASS,
    STAGE_CRUSH,
    STAGE_COARSE,
    STAGE_LOW_PASS,
    STAGE_PHASER_LOW,
    STAGE_PHASER_HIGH,
    STAGES,
} NoteStage;

// At age n the sample is read at start + n·(step + n·bend), wrapped into the region.
typedef struct {
    double start, step, bend;
    double region_begin, region_end;
} Path;

// It rises to `peak` until `attack_end`, holds until `hold_end`, and falls until `release_end`.
typedef struct {
    double attack_end, hold_end, release_end;
    double peak, curve;
} Envelope;

typedef struct {
    double step; // radians a frame
    float depth;
} Oscillation;

typedef struct {
    int orbit;
    float depth; // 0 if the note ducks nothing
    double frames;
} Duck;

typedef struct {
    const Sample *sample;
    Path path;
    double length, fade_in, fade_out;
    Envelope envelope;
    Tone tone;
    unsigned stages; // a bit for each NoteStage
    int vowel;
    float shape, crush_step, coarse;
    Oscillation tremolo, phaser;
    int orbit, cut;
    bool sets_delay, sets_room;
    float delay_seconds, delay_feedback, room_size;
    Duck duck;
} Note;

// The sound that the controls ask for; its name is NULL if they ask for none.
SoundRequest note_sound(const ControlSet *controls);

// False if it would make no sound.
bool note_make(Note *note, const Onset *onset, const Sample *sample, double rate);
Tone note_tone(const ControlSet *controls);
// The onset's frame, after `lag` and `offset`.
int64_t note_frame(const Onset *onset, double rate);

static inline bool note_has(const Note *note, NoteStage stage) {
    return (note->stages >> stage) & 1;
}
