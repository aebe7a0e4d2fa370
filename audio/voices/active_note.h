// A note that is sounding, and the chain that turns a batch of them into a block of sound. Each
// goes along its own chain as far as its next filter; then all those filters run side by side.
#pragma once
#include "audio/voices/amplitude.h"
#include "audio/voices/buses.h"
#include "audio/voices/filter.h"

// Enough to fill two vectors, and few enough that their rows stay in the nearest cache.
enum { BATCH_NOTES = 16, GLIDE_BLOCKS = GLIDE_FRAMES / BLOCK_FRAMES };

typedef enum {
    SLOT_LOW_PASS,
    SLOT_HIGH_PASS,
    SLOT_BAND_PASS,
    SLOT_PHASER,
    SLOT_FORMANT = SLOT_PHASER + PHASER_NOTCHES,
    FILTER_SLOTS = SLOT_FORMANT + FORMANTS,
} FilterSlot;

typedef struct {
    Note note;
    uint64_t id;
    uint32_t voice;     // the piece's
    uint32_t share;     // which set of buses it adds to
    int64_t start, end; // frames
    EarlyFade stop;
    Tone tone, next_tone; // at the start of this block and of the next
    Tone target;
    int glide_blocks; // until it is there
    bool gliding;     // in this block
    bool settling;    // it was in the last
    float held[2];    // by `coarse`
    StateVariableFilter filters[FILTER_SLOTS][2];
    FilterDesign designs[FILTER_SLOTS]; // as they will be when this block ends
} ActiveNote;

void active_note_start(ActiveNote *active, const Note *note, int64_t frame);
// Fades it out from that frame, unless it is stopping already.
void active_note_stop(ActiveNote *active, int64_t frame, double fade_frames);
bool active_note_is_stopping(const ActiveNote *active);
void active_note_glide(ActiveNote *active, Tone target);
// Moves any glide on. Call it once before each block.
void active_note_advance(ActiveNote *active);

// Scratch memory for a batch.
typedef struct {
    const Kernels *kernels;
    double rate;
    Row rows[BATCH_NOTES][2];
    Row formants[BATCH_NOTES][FORMANTS - 1][2];
} BatchScratch;

// Adds the block that starts at `frame` to each note's share of the buses.
void active_notes_render(BatchScratch *scratch, ActiveNote *const *notes, size_t count,
                         int64_t frame, Buses *shares);
