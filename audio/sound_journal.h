// What each sound of a set turned out to be: `bd:3` was this file, from that frame on. A sampler
// writes one while it plays live, and follows it when the set is rendered again.
#pragma once
#include "audio/banks/banks.h"
#include "engine/base/key_set.h"

typedef enum {
    FROM_FILE,
    FROM_FONT,
    FROM_KIT,
    FROM_NOWHERE,
    FROM_BROKEN_FILE,
    SOUND_ORIGINS
} SoundOrigin;

typedef struct {
    // For a file, `n` is whole and `note` is in quarter-tone steps. Otherwise only the name counts.
    SoundRequest request;
    int64_t frame; // the origin of the first note that it holds for
    uint32_t song; // of the set, since two that cross may give one name to different sounds
    SoundOrigin origin;
    char *path; // of the file or font; may be NULL in a log
    uint64_t hash;
    int root; // as in a Sample
    // For a render, one of these is set once the sound has been found again.
    const Sample *sample;
    Banks *banks;
    uint32_t previous; // the last entry for the same request, or NO_INDEX
} JournalEntry;

// A pattern can make up names without end. Past this many entries, no more are written.
enum { JOURNAL_ENTRIES_MAX = 1 << 18 };

// It owns its entries' names and paths. All zeros is an empty one.
typedef struct {
    bool recording;
    VEC(JournalEntry) entries;
    KeySet requests;
    Indices newest; // entry, for each of those
} SoundJournal;

// Copies the entry's name and path.
void journal_add(SoundJournal *journal, JournalEntry entry);
// Adds an entry, unless the journal says as much already. `sample` is NULL unless it was ready.
void journal_note(SoundJournal *journal, SoundRequest request, uint32_t song, int64_t frame,
                  SoundStatus status, const Sample *sample);
// The newest entry for a note at that frame, else the first that came later, else NULL.
const JournalEntry *journal_find(const SoundJournal *journal, SoundRequest request, uint32_t song,
                                 int64_t frame);
void journal_free(SoundJournal *journal);
