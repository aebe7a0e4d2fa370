// Turns onsets into cues for a mixer. It finds their sounds, and reports, once each, the sounds
// that do not exist and the controls that the sampler lacks.
#pragma once
#include "audio/sound_journal.h"
#include "audio/voices/cue.h"
#include "engine/base/diagnostics.h"
#include "engine/base/key_set.h"
#include "engine/base/string_list.h"

typedef struct OpenedBanks OpenedBanks;

// Set the first five fields and zero the rest, then call sampler_use_folders.
typedef struct {
    double rate;
    const SoundDecoder *decoder;
    Diagnostics *diagnostics; // where it reports, with the spans of the onsets that it was given
    Severity unknown_sound;
    SoundJournal *journal; // may be NULL; it is written if it is recording, and else followed
    Banks *banks;
    OpenedBanks *_Atomic opened; // a list of all it has used, since notes may still read them
    KeySet said;
} Sampler;

// Opens the folders for later use, unless they are open. Any thread may call this at any time.
Banks *sampler_open_folders(Sampler *sampler, const Strings *folders, Failure *failure);
// False, with nothing changed, if a folder cannot be read.
bool sampler_use_folders(Sampler *sampler, const Strings *folders, Failure *failure);
// The same after an edit, where a folder that cannot be read is only a warning.
void sampler_change_folders(Sampler *sampler, const Strings *folders);
void sampler_close(Sampler *sampler);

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
// Reports the files that loading has skipped.
void sampler_report(Sampler *sampler);

// Whether `message` is new to `said`. It stops being so for all after a few hundred.
bool is_first_mention(KeySet *said, const char *message);
