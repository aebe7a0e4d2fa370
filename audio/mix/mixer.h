// Cues in, frames out: the one path that both playing and rendering take. The frames are the same,
// bit for bit, however many are asked for at a time and however many threads make them.
//
// A mixer belongs to one thread. With `threads` at 1, nothing here but creating and freeing
// allocates, locks or calls the system.
#pragma once
#include "audio/voices/note_pool.h"

typedef struct Mixer Mixer;

enum { CHANNELS_MAX = 2 * ORBITS };

typedef struct {
    double rate;
    const Kernels *kernels;
    size_t threads;
    size_t cue_capacity;
    uint32_t voice; // EVERY_VOICE, or the one to be heard: the others still cut and duck it
    bool limited;
    // Even; 0 is 2. Orbits take the pairs in turn. The master's effects are on the first pair, and
    // each has a limiter of its own.
    size_t channels;
    // If above 0, all that the notes play comes again every so many frames, ahead of the effects.
    // Pulling may then allocate.
    int64_t repeat_frames;
    // A stem's mixer follows the whole mix's, so that its compressors act as they do there. The
    // leader is pulled first, by at most its `lead_frames` more.
    const Mixer *leader;
    size_t lead_frames;
} MixerSettings;

Mixer *mixer_new(MixerSettings settings);
void mixer_free(Mixer *mixer);

// A mixer is mostly memory that a piece never uses, and the first use of a page makes a thread
// wait. So for a mixer on the audio thread, the thread that sends it cues calls these: the first
// before any pull, and the second before sending each cue, with the most that could then be
// waiting.
void mixer_prefault(Mixer *mixer);
void mixer_prefault_for(Mixer *mixer, const Cue *cue, size_t waiting);

// False if too many are waiting. A note that has missed its frame is counted and not played; other
// late cues act at once. A hush or fade also cancels the notes that are waiting for after it.
bool mixer_add(Mixer *mixer, const Cue *cue);
// If the queue of cues is full, doubles it, up to `most`. This allocates.
void mixer_make_room(Mixer *mixer, size_t most);

// The next `count` frames, with their channels interleaved. The first ever is the cues' frame 0:
// the limiter's delay is made up for by working that far ahead.
void mixer_pull(Mixer *mixer, float *frames, size_t count);
// Makes as much of the next block as has been pulled of this one. A host that pulls less than a
// block at a time calls it after each pull, so that each does a like share of the work. It takes
// one thread, and cues are then needed a block sooner than mixer_reach says.
void mixer_work_ahead(Mixer *mixer);
// The most that it works ahead of the frames pulled. Cues must be added by then.
size_t mixer_reach(const Mixer *mixer);

typedef struct {
    int64_t next_frame;  // the first for which a cue would not be late
    int64_t silent_from; // INT64_MAX while anything sounds or waits
    size_t notes;        // sounding now
    size_t waiting;      // cues
    uint64_t late;
    uint64_t dropped; // for want of room
} MixerStatus;

MixerStatus mixer_status(const Mixer *mixer);
