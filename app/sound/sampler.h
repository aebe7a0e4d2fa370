// Turns onsets into cues for a mixer: finds their sounds, and tells the user, once each, about
// sounds that do not exist and controls that the sampler lacks.
#pragma once
#include "app/source.h"
#include "audio/voices/cue.h"
#include "engine/base/key_set.h"

typedef struct {
    Text folders; // each followed by a zero
    Banks *banks;
} Library;

typedef struct {
    const Source *source; // where onsets' spans point
    Banks *banks;
    VEC(Library) libraries; // all that it has used, since notes may still be reading their sounds
    double rate;
    Severity unknown_sound;
    KeySet said;
} Sampler;

// Opens the source's sample folders. Complains when it returns false.
bool sampler_open(Sampler *sampler, const Source *source, double rate, Severity unknown_sound);
void sampler_close(Sampler *sampler);
// Goes over to an edited source and its folders. If they cannot be read, it warns and keeps the
// old.
void sampler_set_source(Sampler *sampler, const Source *source);

typedef enum {
    CUE_MADE,
    CUE_SILENT,  // there is nothing for the sampler to play
    CUE_LOADING, // only without `wait`: its sound is on the way
    CUE_MISSING, // its sound is unknown or unplayable, as the user has been told
} CueResult;

CueResult sampler_cue(Sampler *sampler, const Onset *onset, bool wait, Cue *cue);
Cue sampler_glide(const Sampler *sampler, const Onset *onset);
// Fetches the onset's sound, so that it is there when the onset is due. False while it loads.
bool sampler_prepare(Sampler *sampler, const Onset *onset, bool wait);
// Prints what loading has had to say.
void sampler_report(Sampler *sampler);

// Whether `message` is new to `said`. It stops being so for all after a few hundred.
bool is_news(KeySet *said, const char *message);
