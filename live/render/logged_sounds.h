// Finds again the very sounds that a logged set played, whatever the sample folders hold now.
#pragma once
#include "audio/sound_journal.h"
#include "engine/base/string_list.h"

// Set the first two fields and zero the rest. It owns the sounds that it finds.
typedef struct {
    const SoundDecoder *decoder;
    bool substitutes; // a sound that has gone is played as whatever now has its name
    Strings opened;   // a path for each of `banks`, or "" for no folder
    VEC(Banks *) banks;
} SoundFinder;

// Looks for each file where it was, and then by its hash in the banks of its name, in `folders` and
// in an installed Dirt-Samples. Names those that have gone, which is a failure unless it
// substitutes.
bool finder_resolve(SoundFinder *finder, SoundJournal *journal, const Strings *folders,
                    Text *messages);
bool finder_can_open(SoundFinder *finder, const char *folder);
void finder_free(SoundFinder *finder);
