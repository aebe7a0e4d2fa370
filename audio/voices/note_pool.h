// All the notes that are sounding: who starts, who is cut, and who gives way at the limit.
//
// Those choices never depend on the sound made. So several pools that are given the same cues
// agree on them, and each can render just some of the notes: a share for a thread, or a stem.
#pragma once
#include "audio/voices/buses.h"
#include "audio/voices/cue.h"

enum {
    // Several times what dense music uses, and a small part of one core's time.
    NOTES_MAX = 512,
};
#define EVERY_VOICE UINT32_MAX

typedef struct NotePool NotePool;

// It renders the notes of one of the piece's voices, or EVERY_VOICE, whose share's bit is in
// `share_mask`. Only this allocates.
NotePool *note_pool_new(const Kernels *kernels, double rate, uint32_t voice, unsigned share_mask);
void note_pool_free(NotePool *pool);
void note_pool_prefault(NotePool *pool);

// Cues come in order, each just before the block that holds its frame.
void note_pool_cue(NotePool *pool, const Cue *cue);
// Replaces its shares of the buses with the block that starts at `frame`.
// The work can be spread out: this does the parts from `first` up to `end`, out of `parts`. Do them
// all in order, with no cues between.
void note_pool_render_parts(NotePool *pool, int64_t frame, Buses shares[SHARES], size_t first,
                            size_t end, size_t parts);

// Visits the notes that are sounding, so that they can be sent to other buses.
void note_pool_visit(NotePool *pool, void (*visit)(void *context, uint32_t voice, Note *note),
                     void *context);

size_t note_pool_count(const NotePool *pool);
// The frame at which the last note that is over ended.
int64_t note_pool_last_end(const NotePool *pool);
