// Finds sounds by name, in sample folders, SoundFonts and the built-in kit. Nothing is listed, read
// or synthesised until it is asked for. Any thread but the audio callback may call these.
#pragma once
#include "audio/banks/decoder.h"
#include "audio/banks/sample.h"
#include "engine/base/text.h"

// What a bare number plays on.
#define DEFAULT_PITCHED_SOUND "keys"

typedef struct Banks Banks;

// `folders` are paths as catalogue_open takes them. NULL if a folder cannot be read. Free it with
// banks_close.
Banks *banks_open(const char *const *folders, size_t folder_count, const SoundDecoder *decoder,
                  Failure *failure);
void banks_close(Banks *banks);

typedef enum {
    SOUND_READY,
    SOUND_LOADING,    // the loader thread has it: ask again soon
    SOUND_UNKNOWN,    // no bank has that name
    SOUND_BROKEN,     // the bank has nothing that can be played; a warning says why
    SOUND_NEEDS_FONT, // it may be in a SoundFont that is broken or missing; a warning says which
} SoundStatus;

// Loads the sound on this thread if need be, so it never gives SOUND_LOADING.
SoundStatus banks_load(Banks *banks, SoundRequest request, const Sample **sample);
// Never waits for the disk. Call it well ahead of a note to have the sound fetched in time.
// An unknown name is looked for again, at most once a second. A file that has been saved again is
// read again, and until then its old sound is given.
SoundStatus banks_request(Banks *banks, SoundRequest request, const Sample **sample);

// Loads one file, whatever the folders hold. `root` is as in a Sample.
SoundStatus banks_load_file(Banks *banks, const char *path, int root, const Sample **sample);

// Appends "there is no sound named 'bdd'; did you mean 'bd'?".
void banks_explain_unknown(Banks *banks, const char *name, Text *message);
// Replaces `warning` with the next one (a file that was skipped, and why). Each is given once.
bool banks_next_warning(Banks *banks, Text *warning);

typedef struct {
    const char *name;
    const char *folder;      // or the font; NULL for the kit
    const char *description; // may be NULL
    size_t count;
    const char *const *files; // paths by index, where a preset is FONT/NAME; NULL for the kit
} BankInfo;

// Visits the banks whose names match `glob`, by folder and then by name. It opens all their files.
// The General MIDI sounds are left out of `*`.
void banks_list(Banks *banks, const char *glob, void (*visit)(void *context, const BankInfo *bank),
                void *context);
