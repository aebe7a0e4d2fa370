// A note that is sounding, and the chain that turns a batch of them into a block of sound. Each
// goes along its own units as far as its next filter; then all those filters run side by side.
#pragma once
#include "audio/voices/amplitude.h"
#include "audio/voices/buses.h"

// Enough to fill two vectors, and few enough that their rows stay in the nearest cache.
enum { BATCH_NOTES = 16, GLIDE_BLOCKS = GLIDE_FRAMES / BLOCK_FRAMES };

typedef struct {
    uint64_t id;
    uint32_t voice;     // the piece's
    uint32_t share;     // which set of buses it adds to
    int64_t start, end; // frames
    EarlyFade stop;
    StraightStretch stretch;
    int glide_blocks; // until the tone reaches its target
    bool gliding;     // in this block
    bool settling;    // it was in the last
    Tone tone;        // at the start of this block
    Note note;
    int64_t last_onset; // later than `start` if notes have been tied to it
    Slide slide;
    PitchState pitch;
    Tone next_tone, target;
    _Alignas(8) uint8_t state[UNIT_STATE_BYTES];
} ActiveNote;

void active_note_start(ActiveNote *active, const Note *note, int64_t frame);
// Fades it out from that frame, unless it is stopping already.
void active_note_stop(ActiveNote *active, int64_t frame, double fade_frames);
bool active_note_is_stopping(const ActiveNote *active);
void active_note_glide(ActiveNote *active, const Tone *target);
// Moves any glide on. Call it once before each block.
void active_note_advance(ActiveNote *active);

// Whether its key is still down at that frame, or comes up just then.
bool active_note_is_held(const ActiveNote *active, int64_t frame);
// Plays `note` from that frame by sliding to its pitch and tone, with no new attack. False, with
// nothing changed, if the two are too unlike for that.
bool active_note_tie(ActiveNote *active, const Note *note, int64_t frame);

// Scratch memory for a batch. Free it with rows_free.
typedef struct NoteBatch NoteBatch;
NoteBatch *note_batch_new(const Kernels *kernels, double rate);

enum { FILTER_JOBS_MAX = BATCH_NOTES * 10 };
struct NoteBatch {
    const Kernels *kernels;
    double rate;
    // Filters that units have queued.
    size_t steady_count, swept_count, moving_count, ladder_count;
    FilterJob steady[FILTER_JOBS_MAX], swept[FILTER_JOBS_MAX];
    MovingFilterJob moving[2 * BATCH_NOTES], ladders[2 * BATCH_NOTES];
    // A single row that waits to be mixed, in case the next goes to the same bus.
    Row *waiting_bus;
    const Row *waiting_rows[2];
    Ramp waiting_gains[4];

    Row frame_numbers; // 0, 1, 2…
    Row travel;        // for pitch_advance
    EdgeTable edges;
    FilterMotion motions[BATCH_NOTES];
    Row rows[BATCH_NOTES][2];
    Row spare[BATCH_NOTES][8];
};

// Adds the block that starts at `frame` to each note's share of the buses.
void active_notes_render(NoteBatch *batch, ActiveNote *const *notes, size_t count, int64_t frame,
                         Buses *shares);
