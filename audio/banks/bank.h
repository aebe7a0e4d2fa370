// One name's sounds, each in a slot that is filled when a note first needs it. banks.c has the
// locks.
#pragma once
#include "audio/banks/catalogue.h"

typedef struct {
    const char *path; // NULL unless it is a file's
    int root;         // as in a Sample
    Sample *sample;
    bool broken;
    uint64_t stamp;    // the file's, when it was read
    double checked_at; // when that was last compared with the file
} SoundSlot;

typedef VEC(SoundSlot) SoundSlots;

typedef struct {
    const char *name;
    bool searched;
    const char *nearest; // for an unknown name
    time_t missed_at;    // likewise
    BankSource source;
    size_t files_tried;
    // The playable files so far; or each zone of each variant of the kit's, or of a font's.
    SoundSlots slots;
    bool named_by_pitch;
    SoundSlots tuned; // then the playable files again, each transposed to middle C
} Bank;

// A bank that has been searched for. It takes over the source's list of files.
Bank bank_from(const char *name, BankSource source);
void bank_free(Bank *bank);

// Adds the next of the source's files, which has proved playable.
void bank_add_file(Bank *bank, const char *path);
// NULL while it cannot be told yet, and when there is none. `request` is finite.
SoundSlot *bank_slot(const Bank *bank, SoundRequest request);
// Reads, records or synthesises a slot's sound. NULL on failure.
Sample *bank_make(const Bank *bank, const SoundSlot *slot, const SoundDecoder *decoder,
                  Failure *failure);
