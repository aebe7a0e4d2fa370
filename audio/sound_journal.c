#include "audio/sound_journal.h"

#include <math.h>

// Requests that must find the same file become equal.
static SoundRequest rounded(SoundRequest request) {
    request.n = isfinite(request.n) ? trunc(request.n) + 0.0 : 0;
    request.note =
        request.by_pitch && isfinite(request.note) ? floor(2 * request.note) / 2 + 0.0 : 0;
    return request;
}

typedef struct {
    struct {
        double song, is_file, by_pitch, n, note;
        char name[FAILURE_MESSAGE_MAX];
    } bytes;
    size_t length;
} RequestKey;

static void make_key(RequestKey *key, SoundRequest request, uint32_t song, bool is_file) {
    size_t length = strnlen(request.name, sizeof key->bytes.name);
    request = is_file ? rounded(request) : (SoundRequest){.name = request.name};
    key->bytes.song = song;
    key->bytes.is_file = is_file;
    key->bytes.by_pitch = request.by_pitch;
    key->bytes.n = request.n;
    key->bytes.note = request.note;
    memcpy(key->bytes.name, request.name, length);
    key->length = offsetof(RequestKey, bytes.name) + length;
}

void journal_add(SoundJournal *journal, JournalEntry entry) {
    RequestKey key;
    make_key(&key, entry.request, entry.song, entry.origin == FROM_FILE);
    uint32_t number = key_set_add(&journal->requests, &key.bytes, key.length);
    if (number == journal->newest.count)
        VEC_PUSH(journal->newest, NO_INDEX);
    entry.request = rounded(entry.request);
    entry.request.name = strdup(entry.request.name);
    entry.path = entry.path ? strdup(entry.path) : NULL;
    entry.previous = journal->newest.items[number];
    journal->newest.items[number] = (uint32_t)journal->entries.count;
    VEC_PUSH(journal->entries, entry);
}

const JournalEntry *journal_find(const SoundJournal *journal, SoundRequest request, uint32_t song,
                                 int64_t frame) {
    const JournalEntry *found = NULL, *first_later = NULL;
    for (int is_file = 0; is_file < 2; is_file++) {
        RequestKey key;
        make_key(&key, request, song, is_file);
        uint32_t number = key_set_find(&journal->requests, &key.bytes, key.length);
        for (uint32_t i = number == NO_INDEX ? NO_INDEX : journal->newest.items[number];
             i != NO_INDEX; i = journal->entries.items[i].previous) {
            const JournalEntry *entry = &journal->entries.items[i];
            if (entry->frame <= frame) {
                found = found && found > entry ? found : entry;
                break;
            }
            first_later = first_later && first_later < entry ? first_later : entry;
        }
    }
    return found ? found : first_later;
}

static SoundOrigin origin_of(SoundStatus status, const Sample *sample) {
    if (!sample)
        return status == SOUND_BROKEN ? FROM_BROKEN_FILE : FROM_NOWHERE;
    return sample->path ? FROM_FILE : sample->font ? FROM_FONT : FROM_KIT;
}

void journal_note(SoundJournal *journal, SoundRequest request, uint32_t song, int64_t frame,
                  SoundStatus status, const Sample *sample) {
    assert(status != SOUND_LOADING && (status == SOUND_READY) == (sample != NULL));
    JournalEntry entry = {request, frame, song, .origin = origin_of(status, sample)};
    if (sample) {
        entry.path = (char *)(sample->path ? sample->path : sample->font);
        entry.hash = sample->hash;
        entry.root = sample->root;
    }
    // It is written again for an earlier frame, as when an edit has taken notes back.
    const JournalEntry *last = journal_find(journal, request, song, INT64_MAX);
    bool is_known = last && last->frame <= frame && last->origin == entry.origin &&
                    last->hash == entry.hash && last->root == entry.root;
    if (!is_known && journal->entries.count < JOURNAL_ENTRIES_MAX)
        journal_add(journal, entry);
}

void journal_free(SoundJournal *journal) {
    VEC_EACH (entry, journal->entries) {
        free((char *)entry->request.name);
        free(entry->path);
    }
    VEC_FREE(journal->entries);
    VEC_FREE(journal->newest);
    key_set_free(&journal->requests);
}
