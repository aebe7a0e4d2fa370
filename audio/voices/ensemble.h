// All the notes that are sounding: who starts, who is cut, and who gives way at the limit.
//
// Those choices never depend on the sound made. So several ensembles that are given the same cues
// agree on them, and each can render just some of the notes: a share for a thread, or a stem.
#pragma once
#include "audio/voices/buses.h"
#include "audio/voices/cue.h"

enum {
    // Several times what dense music uses, and a small part of one core's time.
    NOTES_MAX = 512,
    // Notes are dealt in turn into this many sets of buses, whatever the number of threads, so that
    // they are always added up in the same order.
    SHARES = 4,
};
#define EVERY_VOICE UINT32_MAX

typedef struct Ensemble Ensemble;

// It renders the notes of one of the piece's voices, or EVERY_VOICE, whose share's bit is in
// `share_mask`. Only this allocates.
Ensemble *ensemble_new(const Kernels *kernels, double rate, uint32_t voice, unsigned share_mask);
void ensemble_free(Ensemble *ensemble);

// Cues come in order, each just before the block that holds its frame.
void ensemble_cue(Ensemble *ensemble, const Cue *cue);
// Replaces its shares of the buses with the block that starts at `frame`.
void ensemble_render(Ensemble *ensemble, int64_t frame, Buses shares[SHARES]);

size_t ensemble_note_count(const Ensemble *ensemble);
// The frame at which the last note that is over ended.
int64_t ensemble_last_end(const Ensemble *ensemble);
