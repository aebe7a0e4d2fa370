// active_notes_render: sample → pan → the stages in order → level → buses.
#include "audio/voices/active_note.h"

#include <math.h>

// One note's part in a batch.
typedef struct {
    ActiveNote *active;
    Row *rows;
    size_t row_count;
    Stretch stretch;
    Leg leg;
    Amplitude amplitude;
    unsigned stages_left;
    Row (*formants)[2]; // to be added to `rows` once they are filtered
} NoteBlock;

typedef struct {
    BatchScratch *scratch;
    const Kernels *kernels;
    FilterJob steady[BATCH_NOTES * 2 * FORMANTS], swept[BATCH_NOTES * 2 * FORMANTS];
    size_t steady_count, swept_count;
    // A single row that waits to be mixed, in case the next goes to the same bus.
    Row *waiting_bus;
    const Row *waiting_rows[2];
    Ramp waiting_gains[4];
} NoteBatch;

static Ramp ramp_between(float first, float next) {
    return (Ramp){first, (next - first) / BLOCK_FRAMES};
}

// Distortion hears the panned sound. Through the other stages, pan can wait for the mix, and a mono
// sample needs only one row.
static bool pans_first(const Note *note) {
    return note_has(note, STAGE_SHAPE) || note_has(note, STAGE_CRUSH);
}

static void read_part(const Kernels *kernels, NoteBlock *part) {
    const ActiveNote *active = part->active;
    playhead_read(kernels, &active->note, &part->stretch, &part->leg, part->rows);
    part->row_count = active->note.sample->channels;
    if (!pans_first(&active->note))
        return;
    const float *now = active->tone.of, *next = active->next_tone.of;
    kernels->scale(&part->rows[1], &part->rows[part->row_count - 1],
                   ramp_between(now[TONE_RIGHT], next[TONE_RIGHT]));
    kernels->scale(part->rows, part->rows, ramp_between(now[TONE_LEFT], next[TONE_LEFT]));
    part->row_count = 2;
}

static FilterDesign design_for(const Note *note, size_t slot, const Tone *tone, double age,
                               double rate) {
    const float *of = tone->of;
    if (slot == SLOT_LOW_PASS)
        return design_low_pass(of[TONE_CUTOFF], of[TONE_RESONANCE], rate);
    if (slot == SLOT_HIGH_PASS)
        return design_high_pass(of[TONE_HCUTOFF], of[TONE_HRESONANCE], rate);
    if (slot == SLOT_BAND_PASS)
        return design_band_pass(of[TONE_BANDF], of[TONE_BANDQ], rate);
    if (slot < SLOT_FORMANT)
        return design_phaser(slot - SLOT_PHASER, age * note->phaser.step, note->phaser.depth, rate);
    return design_formant(note->vowel, slot - SLOT_FORMANT, note->tone.of[TONE_RESONANCE], rate);
}

static void redesign(const NoteBlock *part, size_t slot, bool sweeps, double rate) {
    ActiveNote *active = part->active;
    double age = part->stretch.age;
    FilterDesign *design = &active->designs[slot];
    if (age <= 0)
        *design = design_for(&active->note, slot, &active->tone, age, rate);
    FilterDesign from = *design;
    if (sweeps)
        *design = design_for(&active->note, slot, &active->next_tone, age + BLOCK_FRAMES, rate);
    for (size_t row = 0; row < part->row_count; row++)
        filter_sweep(&active->filters[slot][row], from, *design);
}

static inline void queue_filter(NoteBatch *batch, const NoteBlock *part, size_t slot, Row *rows) {
    ActiveNote *active = part->active;
    bool sweeps = slot < SLOT_PHASER ? active->gliding : slot < SLOT_FORMANT;
    if (sweeps || active->settling || part->stretch.age <= 0)
        redesign(part, slot, sweeps, batch->scratch->rate);
    for (size_t row = 0; row < part->row_count; row++) {
        FilterJob job = {&active->filters[slot][row], &rows[row]};
        if (sweeps)
            batch->swept[batch->swept_count++] = job;
        else
            batch->steady[batch->steady_count++] = job;
    }
}

static void run_filters(NoteBatch *batch) {
    if (batch->steady_count > 0)
        batch->kernels->filter(batch->steady, batch->steady_count);
    if (batch->swept_count > 0)
        batch->kernels->sweep(batch->swept, batch->swept_count);
    batch->steady_count = batch->swept_count = 0;
}

static void start_vowel(NoteBatch *batch, NoteBlock *part, size_t index) {
    part->formants = batch->scratch->formants[index];
    queue_filter(batch, part, SLOT_FORMANT, part->rows);
    for (size_t i = 1; i < FORMANTS; i++) {
        memcpy(part->formants[i - 1], part->rows, part->row_count * sizeof(Row));
        queue_filter(batch, part, SLOT_FORMANT + i, part->formants[i - 1]);
    }
}

static void finish_vowel(const Kernels *kernels, NoteBlock *part) {
    for (size_t i = 1; i < FORMANTS; i++)
        for (size_t row = 0; row < part->row_count; row++)
            kernels->add(&part->rows[row], &part->formants[i - 1][row]);
    part->formants = NULL;
}

// A new value is taken each time that a 64-bit phase, which is 0 at the onset, overflows.
static void hold_row(Row *row, float *held, float every, Stretch stretch) {
    uint64_t step = (uint64_t)(0x1p64 / every * (1 + 0x1p-50));
    uint64_t phase = step * (uint64_t)(stretch.age + (double)stretch.first);
    const float *source = held;
    for (size_t n = stretch.first; n < BLOCK_FRAMES; n++, phase += step) {
        source = phase < step ? &row->at[n] : source;
        row->at[n] = *source;
    }
    *held = *source;
}

static void run_plain_stage(const Kernels *kernels, const NoteBlock *part, NoteStage stage) {
    const Note *note = &part->active->note;
    for (size_t row = 0; row < part->row_count; row++) {
        if (stage == STAGE_SHAPE)
            kernels->shape(&part->rows[row], note->shape);
        else if (stage == STAGE_CRUSH)
            kernels->crush(&part->rows[row], note->crush_step);
        else
            hold_row(&part->rows[row], &part->active->held[row], note->coarse, part->stretch);
    }
}

// Takes a part on to its next filter, and queues that. False if its chain has ended instead.
static inline bool advance_part(NoteBatch *batch, NoteBlock *part, size_t index) {
    static const size_t slots[STAGES] = {
        [STAGE_VOWEL] = SLOT_FORMANT,          [STAGE_SHAPE] = FILTER_SLOTS,
        [STAGE_HIGH_PASS] = SLOT_HIGH_PASS,    [STAGE_BAND_PASS] = SLOT_BAND_PASS,
        [STAGE_CRUSH] = FILTER_SLOTS,          [STAGE_COARSE] = FILTER_SLOTS,
        [STAGE_LOW_PASS] = SLOT_LOW_PASS,      [STAGE_PHASER_LOW] = SLOT_PHASER,
        [STAGE_PHASER_HIGH] = SLOT_PHASER + 1,
    };
    if (part->formants)
        finish_vowel(batch->kernels, part);
    while (part->stages_left != 0) {
        NoteStage stage = (NoteStage)__builtin_ctz(part->stages_left);
        part->stages_left &= part->stages_left - 1;
        if (slots[stage] == FILTER_SLOTS) {
            run_plain_stage(batch->kernels, part, stage);
            continue;
        }
        if (stage == STAGE_VOWEL)
            start_vowel(batch, part, index);
        else
            queue_filter(batch, part, slots[stage], part->rows);
        return true;
    }
    return false;
}

static void mix_what_waits(NoteBatch *batch) {
    if (batch->waiting_bus)
        batch->kernels->mix(batch->waiting_bus, batch->waiting_rows[0], 1, batch->waiting_gains);
    batch->waiting_bus = NULL;
}

static inline __attribute__((always_inline)) void send_to_bus(NoteBatch *batch,
                                                              const NoteBlock *part, float first,
                                                              float next, size_t index,
                                                              Buses *buses) {
    const ActiveNote *active = part->active;
    const Kernels *kernels = batch->kernels;
    Row *bus = buses->sides[index];
    bool pairs = bus == batch->waiting_bus && part->row_count == 1;
    if (!pairs)
        mix_what_waits(batch);
    batch->waiting_rows[pairs] = part->rows;
    Ramp *gains = batch->waiting_gains + (pairs ? 2 : 0);
    for (size_t side = 0; side < 2; side++)
        gains[side] = pans_first(&active->note)
                          ? ramp_between(first, next)
                          : ramp_between(first * active->tone.of[TONE_LEFT + side],
                                         next * active->next_tone.of[TONE_LEFT + side]);
    if (pairs) {
        kernels->mix_two(bus, batch->waiting_rows, batch->waiting_gains);
        batch->waiting_bus = NULL;
    } else if (!bus_claim(buses, index)) {
        kernels->scale(&bus[0], part->rows, gains[0]);
        kernels->scale(&bus[1], &part->rows[part->row_count - 1], gains[1]);
    } else if (part->row_count == 1) {
        batch->waiting_bus = bus;
    } else {
        kernels->mix(bus, part->rows, part->row_count, gains);
    }
}

static void mix_part(NoteBatch *batch, const NoteBlock *part, Buses *shares) {
    const Kernels *kernels = batch->kernels;
    const ActiveNote *active = part->active;
    Amplitude amplitude = part->amplitude;
    Row curve;
    if (amplitude.curved)
        amplitude_draw(&curve, amplitude, kernels, &active->note, active->stop, part->stretch.age);
    for (size_t row = 0; row < part->row_count; row++) {
        if (amplitude.curved)
            kernels->multiply(&part->rows[row], &curve);
        if (part->stretch.end < BLOCK_FRAMES)
            silence_after(&part->rows[row], part->stretch.end);
    }
    const float *now = active->tone.of, *then = active->next_tone.of;
    float first = amplitude.first * now[TONE_LEVEL], next = amplitude.next * then[TONE_LEVEL];
    Buses *buses = &shares[active->share];
    int orbit = active->note.orbit;
    send_to_bus(batch, part, first, next, bus_index(orbit, BUS_DIRECT), buses);
    if (active->note.sets_delay)
        send_to_bus(batch, part, first * now[TONE_DELAY], next * then[TONE_DELAY],
                    bus_index(orbit, BUS_DELAY), buses);
    if (active->note.sets_room)
        send_to_bus(batch, part, first * now[TONE_ROOM], next * then[TONE_ROOM],
                    bus_index(orbit, BUS_ROOM), buses);
}

// Field by field, since zeroing the whole part first shows in a profile.
static void plan_part(NoteBlock *part, ActiveNote *active, Row *rows, int64_t frame) {
    part->active = active;
    part->rows = rows;
    part->stretch = (Stretch){(size_t)MAX_OF(active->start - frame, 0),
                              (size_t)MIN_OF(active->end - frame, BLOCK_FRAMES),
                              (double)(frame - active->start)};
    part->stages_left = active->note.stages;
    part->formants = NULL;
    part->amplitude = amplitude_find(&active->note, active->stop, part->stretch.age);
    playhead_plan(&active->note, &part->stretch, &part->leg);
}

void active_notes_render(BatchScratch *scratch, ActiveNote *const *notes, size_t count,
                         int64_t frame, Buses *shares) {
    NoteBlock parts[BATCH_NOTES];
    NoteBatch batch;
    batch.scratch = scratch;
    batch.waiting_bus = NULL;
    batch.kernels = scratch->kernels;
    batch.steady_count = batch.swept_count = 0;

    for (size_t i = 0; i < count; i++)
        plan_part(&parts[i], notes[i], scratch->rows[i], frame);
    for (size_t i = 0; i < count; i++)
        read_part(scratch->kernels, &parts[i]);
    for (bool filtering = true; filtering;) {
        filtering = false;
        for (size_t i = 0; i < count; i++)
            filtering |= advance_part(&batch, &parts[i], i);
        run_filters(&batch);
    }
    for (size_t i = 0; i < count; i++)
        mix_part(&batch, &parts[i], shares);
    mix_what_waits(&batch);
}
