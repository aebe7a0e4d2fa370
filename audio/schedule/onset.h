// An event with its time in frames: what every output is given.
#pragma once
#include "audio/schedule/tempo.h"
#include "engine/pattern/controls.h"

// The most that `nudge` may bring an event forward, which is how far ahead a render has to look,
// and the most that `nudge` or `lag` may hold one back.
#define ONSET_EARLY_SECONDS_MAX 1.0
#define ONSET_LATE_SECONDS_MAX 60.0

// Its pointers last only for the call that it is passed to.
typedef struct {
    const ControlSet *controls;
    FrameTime time; // `nudge` included
    int64_t origin; // the frame of its cycle, which is what taking it back goes by
    double cycle, cps;
    double seconds; // the length of the whole event
    uint32_t voice;
    uint32_t song; // of a set, from 0
    // How much a fade takes off its gain, from 0 to 1. It is for outputs that have no desk.
    double faded;
    const char *voice_name;
    SourceSpan at;
    uint64_t id;      // names it to later glides; 0 if there will be none
    bool pitch_moves; // in those glides
} Onset;

// A glide takes this long, and they come no oftener: about 10 ms, too slow to click.
enum { GLIDE_FRAMES = 512 };

typedef struct DeskChange DeskChange;

// Where timed events go. All but `onset` may be NULL.
typedef struct {
    void *context;
    void (*onset)(void *context, const Onset *onset);
    // From `time` on, the note with this `id` moves to these controls.
    void (*glide)(void *context, const Onset *onset);
    // At that frame every note fades quickly, and those handed over for after it are forgotten.
    void (*hush)(void *context, int64_t frame);
    // From that frame the whole output fades, for good.
    void (*fade_out)(void *context, int64_t frame, int64_t frames);
    // New settings for a bus's effects.
    void (*desk)(void *context, const DeskChange *change);
} OnsetSink;

// A control's number, or `otherwise` if it is absent or not finite.
double control_finite(const ControlSet *controls, ControlId id, double otherwise);
// The same, held between two bounds.
double control_within(const ControlSet *controls, ControlId id, double otherwise, double least,
                      double most);
// The same, with the bounds from the table of controls, and then its default too.
static inline double control_or(const ControlSet *controls, ControlId id, double otherwise) {
    const ControlInfo *info = &control_table[id];
    return controls_have(controls, id)
               ? control_within(controls, id, otherwise, info->least, info->most)
               : otherwise;
}
static inline double control_value(const ControlSet *controls, ControlId id) {
    return control_or(controls, id, control_table[id].usual);
}

// How many seconds the event keeps its key down.
double onset_held_seconds(const Onset *onset);

// Semitones from middle C, by `octave` and either `freq` or `note` and `midinote`.
double controls_pitch(const ControlSet *controls);
bool controls_have_pitch(const ControlSet *controls);
// Whether it has a pitch or `n` but no `s`, and so plays on the default pitched sound.
bool controls_are_bare_pitch(const ControlSet *controls);
// Whether it is meant for MIDI or for an OSC address of its own, not for a sampler.
bool controls_go_elsewhere(const ControlSet *controls);

// Gives a useful value to each control that one of those present needs beside it.
void controls_add_companions(ControlSet *controls, double cps);
void controls_put(ControlSet *controls, ControlId id, double number);
