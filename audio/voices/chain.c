// active_notes_render: each note's units in order, then its level, then the buses.
#include "audio/voices/sources/unison.h"

#include <assert.h>

#define UNIT_ADDRESS(name) &name##_unit,
const UnitType *const unit_types[UNIT_TYPES] = {SOURCE_LIST(UNIT_ADDRESS) STAGE_LIST(UNIT_ADDRESS)};

NoteBatch *note_batch_new(const Kernels *kernels, double rate) {
    NoteBatch *batch = rows_allocate(1, sizeof *batch);
    static_assert(COUNT_OF(batch->spare[0]) == SPARE_ROWS, "units count on this many");
    batch->kernels = kernels;
    batch->rate = rate;
    for (size_t n = 0; n < COUNT_OF(batch->frame_numbers.at); n++)
        batch->frame_numbers.at[n] = (float)n;
    edge_table_fill(&batch->edges);
    return batch;
}

static void run_filters(NoteBatch *batch) {
    if (batch->steady_count > 0)
        batch->kernels->filter(batch->steady, batch->steady_count);
    if (batch->swept_count > 0)
        batch->kernels->sweep(batch->swept, batch->swept_count);
    if (batch->moving_count > 0)
        batch->kernels->moving_filter(batch->moving, batch->moving_count);
    if (batch->ladder_count > 0)
        batch->kernels->ladder(batch->ladders, batch->ladder_count);
    batch->steady_count = batch->swept_count = batch->moving_count = batch->ladder_count = 0;
}

static void silence_after(Row *row, size_t end) {
    memset(row->at + end, 0, (BLOCK_FRAMES - end) * sizeof(float));
}

// So that a source need not mind what it writes before the onset or after the end.
static void silence_outside(const NoteBlock *block) {
    EACH_ROW(row, block) {
        memset(block->rows[row].at, 0, block->first * sizeof(float));
        silence_after(&block->rows[row], block->end);
    }
}

static inline UnitResult run_unit(NoteBlock *block) {
    NoteUnit unit = block->note->units[block->unit];
    UnitResult result = unit_types[unit.type]->run(block, block->note->settings + unit.settings_at,
                                                   block->active->state + unit.state_at);
    if (result == UNIT_AGAIN) {
        block->pass++;
        return result;
    }
    if (block->unit == 0 && block->end - block->first < BLOCK_FRAMES)
        silence_outside(block);
    block->pass = 0;
    block->unit++;
    return result;
}

// Takes a note on until a unit has to wait. Returns whether there is more to do after that.
static inline bool advance(NoteBlock *block) {
    unsigned count = block->note->unit_count;
    while (block->unit < count)
        if (run_unit(block) != UNIT_DONE)
            return block->unit < count;
    return false;
}

static void mix_what_waits(NoteBatch *batch) {
    if (batch->waiting_bus)
        batch->kernels->mix(batch->waiting_bus, batch->waiting_rows[0], 1, batch->waiting_gains);
    batch->waiting_bus = NULL;
}

static inline __attribute__((always_inline)) void
send_to_bus(const NoteBlock *block, float first, float next, size_t index, Buses *buses) {
    NoteBatch *batch = block->batch;
    const Kernels *kernels = batch->kernels;
    Row *bus = buses->sides[index];
    bool pairs = bus == batch->waiting_bus && block->row_count == 1;
    if (!pairs)
        mix_what_waits(batch);
    batch->waiting_rows[pairs] = block->rows;
    Ramp *gains = batch->waiting_gains + (pairs ? 2 : 0);
    for (size_t side = 0; side < 2; side++)
        gains[side] = block->note->panned
                          ? ramp_between(first, next)
                          : ramp_between(first * block->tone->of[TONE_LEFT + side],
                                         next * block->next_tone->of[TONE_LEFT + side]);
    if (pairs) {
        kernels->mix_two(bus, batch->waiting_rows, batch->waiting_gains);
        batch->waiting_bus = NULL;
    } else if (!bus_claim(buses, index)) {
        kernels->scale(&bus[0], block->rows, gains[0]);
        kernels->scale(&bus[1], &block->rows[block->row_count - 1], gains[1]);
    } else if (block->row_count == 1) {
        batch->waiting_bus = bus;
    } else {
        kernels->mix(bus, block->rows, block->row_count, gains);
    }
}

static void mix_note(const NoteBlock *block, Buses *shares) {
    const Note *note = block->note;
    const Amplitude *amplitude = &block->amplitude;
    Row curve;
    if (amplitude->curved)
        amplitude_draw(&curve, amplitude->bent, block->kernels, note, block->active->stop,
                       block->age);
    EACH_ROW(row, block) {
        if (amplitude->curved)
            block->kernels->multiply(&block->rows[row], &curve);
        if (block->end < BLOCK_FRAMES)
            silence_after(&block->rows[row], block->end);
    }
    const float *now = block->tone->of, *then = block->next_tone->of;
    float first = amplitude->first * now[TONE_LEVEL], next = amplitude->next * then[TONE_LEVEL];
    Buses *buses = &shares[block->active->share];
    send_to_bus(block, first, next, bus_index(note->bus, BUS_DIRECT), buses);
    if (note->sets_delay)
        send_to_bus(block, first * now[TONE_DELAY], next * then[TONE_DELAY],
                    bus_index(note->bus, BUS_DELAY), buses);
    if (note->sets_room)
        send_to_bus(block, first * now[TONE_ROOM_SEND], next * then[TONE_ROOM_SEND],
                    bus_index(note->bus, BUS_ROOM), buses);
}

// Field by field, since zeroing the whole block first shows in a profile.
static void plan_block(NoteBlock *block, NoteBatch *batch, size_t index, ActiveNote *active,
                       int64_t frame) {
    block->batch = batch;
    block->kernels = batch->kernels;
    block->active = active;
    block->note = &active->note;
    block->tone = &active->tone;
    block->next_tone = active->gliding ? &active->next_tone : &active->tone;
    block->age = (double)(frame - active->start);
    block->first = (size_t)MAX_OF(active->start - frame, 0);
    block->end = (size_t)MIN_OF(active->end - frame, BLOCK_FRAMES);
    block->rows = batch->rows[index];
    block->spare = batch->spare[index];
    block->motion = &batch->motions[index];
    block->pass = block->unit = 0;
    amplitude_at(&block->amplitude, &active->stretch, &active->note, active->stop, block->age);
}

void active_notes_render(NoteBatch *batch, ActiveNote *const *notes, size_t count, int64_t frame,
                         Buses *shares) {
    NoteBlock blocks[BATCH_NOTES];
    assert(count <= BATCH_NOTES);
    // A source that takes two passes has its first here, so that every note's filters run together.
    for (size_t i = 0; i < count; i++) {
        plan_block(&blocks[i], batch, i, notes[i], frame);
        run_unit(&blocks[i]);
    }
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (size_t i = 0; i < count; i++)
            waiting |= advance(&blocks[i]);
        run_filters(batch);
    }
    for (size_t i = 0; i < count; i++)
        mix_note(&blocks[i], shares);
    mix_what_waits(batch);
}
