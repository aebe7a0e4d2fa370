// What a source or a stage is made of. A note is a chain of these units: one source, then the
// stages that its controls ask for. To add one, write a file that defines a UnitType and give it a
// row in units.h. stages/ring.c is a short example.
#pragma once
#include "audio/voices/active_note.h"
#include "samples/kit.h"

#include <math.h>

// What a note is made from.
struct NoteOrder {
    const Onset *onset;
    const ControlSet *controls; // the onset's, with their companions
    const Sample *sample;
    double rate;
    double release; // seconds of the note's tail
    bool gated;     // it is held like a key, and is not simply played to its end
};

// Whether the control is set to something that can be heard, or may yet move there.
static inline bool order_asks_for(const NoteOrder *order, ControlId id) {
    return controls_have(order->controls, id) &&
           (order->onset->id != 0 || control_value(order->controls, id) != control_table[id].usual);
}

enum { SPARE_ROWS = 8 };

// One note's part in one block.
struct NoteBlock {
    NoteBatch *batch;
    const Kernels *kernels;
    ActiveNote *active;
    const Note *note;
    const Tone *tone, *next_tone; // at the start of this block and of the next
    double age;                   // at frame 0; below 0 in the block where it starts
    size_t first, end;            // the frames in which it sounds
    Row *rows;                    // its sound so far, with room for two
    size_t row_count;
    Row *spare;           // SPARE_ROWS that are its own for this block
    FilterMotion *motion; // likewise
    unsigned pass;        // how many times this unit has already been run in this block
    unsigned unit;
    Amplitude amplitude;
    SampleRead reading; // for a source to keep from one of its passes to the next
};

typedef enum {
    UNIT_DONE,
    UNIT_QUEUED, // it is done once the filters that it has queued have run, with the rest of the
                 // batch's
    UNIT_AGAIN,  // it is to be run again after that
} UnitResult;

typedef struct {
    size_t settings_size, state_size;
    // Fills in the settings, which are zeroed, and says whether the note uses the unit. It is not
    // called on the audio thread.
    bool (*prepare)(void *settings, Note *note, const NoteOrder *order);
    // Works on the block's rows. The state is zeroed at the onset.
    UnitResult (*run)(NoteBlock *block, const void *settings, void *state);
} UnitType;

#define UNIT_DECLARATION(name) extern const UnitType name##_unit;
SOURCE_LIST(UNIT_DECLARATION)
STAGE_LIST(UNIT_DECLARATION)
extern const UnitType *const unit_types[UNIT_TYPES];

#define EACH_ROW(row, block) for (size_t row = 0; row < (block)->row_count; row++)

static inline bool block_is_first(const NoteBlock *block) {
    return block->age <= 0;
}

static inline Ramp ramp_between(float first, float next) {
    return (Ramp){first, (next - first) / BLOCK_FRAMES};
}

static inline Ramp block_ramp(const NoteBlock *block, TonePart part) {
    return ramp_between(block->tone->of[part], block->next_tone->of[part]);
}

// Moves an oscillator on by a block, and returns what turns the motion's travel into its phase.
// That is `start` at the onset. `step` is in turns for each unbent frame.
static inline Ramp phase_advance(double *phase, double start, double step,
                                 const PitchMotion *motion, const NoteBlock *block) {
    double now = block_is_first(block) ? start - step * motion->lead : *phase;
    now -= (double)(int64_t)now - (now < 0);
    *phase = now + step * motion->advance;
    return (Ramp){(float)now, (float)(step * motion->ratio)};
}
