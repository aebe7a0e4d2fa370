// players_render: sample → pan → the stages in order → level → buses.
#include "audio/voices/player.h"

#include <math.h>

// One player's part in a batch.
typedef struct {
    Player *player;
    Row *rows;
    size_t row_count;
    Stretch stretch;
} Part;

typedef struct {
    Workbench *bench;
    const Kernels *kernels;
    Part *users[STAGES][BATCH_PLAYERS];
    size_t user_counts[STAGES];
    FilterJob steady[BATCH_PLAYERS * 2 * FORMANTS], swept[BATCH_PLAYERS * 2 * FORMANTS];
    size_t steady_count, swept_count;
} Batch;

#define EACH_USER(part, batch, stage)                                                              \
    for (Part **user = (batch)->users[stage], *part;                                               \
         user < (batch)->users[stage] + (batch)->user_counts[stage] && (part = *user); user++)

static Ramp ramp_between(float first, float next) {
    return (Ramp){first, (next - first) / BLOCK_FRAMES};
}

// Distortion hears the panned sound. Through the other stages, pan can wait for the mix, and a mono
// sample needs only one row.
static bool pans_first(const Note *note) {
    return note_has(note, STAGE_SHAPE) || note_has(note, STAGE_CRUSH);
}

static void read_part(const Kernels *kernels, Part *part) {
    const Player *player = part->player;
    playhead_read(kernels, &player->note, part->stretch, part->rows);
    part->row_count = player->note.sample->channels;
    if (!pans_first(&player->note))
        return;
    const float *now = player->tone.of, *next = player->next_tone.of;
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

static void redesign(const Part *part, size_t slot, bool sweeps, double rate) {
    Player *player = part->player;
    double age = part->stretch.age;
    FilterDesign *design = &player->designs[slot];
    if (age <= 0)
        *design = design_for(&player->note, slot, &player->tone, age, rate);
    FilterDesign from = *design;
    if (sweeps)
        *design = design_for(&player->note, slot, &player->next_tone, age + BLOCK_FRAMES, rate);
    for (size_t row = 0; row < part->row_count; row++)
        filter_sweep(&player->filters[slot][row], from, *design);
}

static inline void queue_filter(Batch *batch, const Part *part, size_t slot, Row *out) {
    Player *player = part->player;
    bool sweeps = slot < SLOT_PHASER ? player->gliding : slot < SLOT_FORMANT;
    if (sweeps || part->stretch.age <= 0)
        redesign(part, slot, sweeps, batch->bench->rate);
    for (size_t row = 0; row < part->row_count; row++) {
        FilterJob job = {&player->filters[slot][row], &part->rows[row], &out[row]};
        if (sweeps) {
            batch->swept[batch->swept_count++] = job;
        } else {
            filter_set(job.filter, player->designs[slot]);
            batch->steady[batch->steady_count++] = job;
        }
    }
}

static void run_filters(Batch *batch) {
    if (batch->steady_count > 0)
        batch->kernels->filter(batch->steady, batch->steady_count);
    if (batch->swept_count > 0)
        batch->kernels->sweep(batch->swept, batch->swept_count);
    batch->steady_count = batch->swept_count = 0;
}

static void filter_stage(Batch *batch, Stage stage, size_t slot) {
    EACH_USER(part, batch, stage) queue_filter(batch, part, slot, part->rows);
    run_filters(batch);
}

// The first formant goes last, since it overwrites what the others read.
static void vowel_stage(Batch *batch) {
    Workbench *bench = batch->bench;
    size_t used = 0;
    EACH_USER(part, batch, STAGE_VOWEL) {
        for (size_t i = 1; i < FORMANTS; i++)
            queue_filter(batch, part, SLOT_FORMANT + i, &bench->formants[i - 1][used]);
        used += part->row_count;
    }
    filter_stage(batch, STAGE_VOWEL, SLOT_FORMANT);
    used = 0;
    EACH_USER(part, batch, STAGE_VOWEL) {
        for (size_t row = 0; row < part->row_count; row++, used++)
            for (size_t i = 1; i < FORMANTS; i++)
                batch->kernels->add(&part->rows[row], &bench->formants[i - 1][used]);
    }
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

static void plain_stage(Batch *batch, Stage stage) {
    EACH_USER(part, batch, stage) {
        const Note *note = &part->player->note;
        for (size_t row = 0; row < part->row_count; row++) {
            if (stage == STAGE_SHAPE)
                batch->kernels->shape(&part->rows[row], note->shape);
            else if (stage == STAGE_CRUSH)
                batch->kernels->crush(&part->rows[row], note->crush_step);
            else
                hold_row(&part->rows[row], &part->player->held[row], note->coarse, part->stretch);
        }
    }
}

static void run_stages(Batch *batch) {
    vowel_stage(batch);
    plain_stage(batch, STAGE_SHAPE);
    filter_stage(batch, STAGE_HIGH_PASS, SLOT_HIGH_PASS);
    filter_stage(batch, STAGE_BAND_PASS, SLOT_BAND_PASS);
    plain_stage(batch, STAGE_CRUSH);
    plain_stage(batch, STAGE_COARSE);
    filter_stage(batch, STAGE_LOW_PASS, SLOT_LOW_PASS);
    for (size_t notch = 0; notch < PHASER_NOTCHES; notch++)
        filter_stage(batch, STAGE_PHASER, SLOT_PHASER + notch);
}

static inline void send_to_bus(const Kernels *kernels, const Part *part, float first, float next,
                               BusKind kind, Buses *buses) {
    if (first == 0 && next == 0)
        return;
    const Player *player = part->player;
    Ramp gains[2];
    for (size_t side = 0; side < 2; side++)
        gains[side] = pans_first(&player->note)
                          ? ramp_between(first, next)
                          : ramp_between(first * player->tone.of[TONE_LEFT + side],
                                         next * player->next_tone.of[TONE_LEFT + side]);
    kernels->mix(bus_open(buses, bus_index(player->note.orbit, kind)), part->rows,
                 &part->rows[part->row_count - 1], gains);
}

static void mix_part(const Kernels *kernels, const Part *part, Buses *shares) {
    const Player *player = part->player;
    Amplitude amplitude;
    amplitude_find(&amplitude, kernels, &player->note, player->stop, part->stretch.age);
    for (size_t row = 0; row < part->row_count; row++) {
        if (amplitude.curved)
            kernels->multiply(&part->rows[row], &amplitude.curve);
        silence_after(&part->rows[row], part->stretch.end);
    }
    const float *now = player->tone.of, *then = player->next_tone.of;
    float first = amplitude.first * now[TONE_LEVEL], next = amplitude.next * then[TONE_LEVEL];
    Buses *buses = &shares[player->share];
    send_to_bus(kernels, part, first, next, BUS_DIRECT, buses);
    send_to_bus(kernels, part, first * now[TONE_DELAY], next * then[TONE_DELAY], BUS_DELAY, buses);
    send_to_bus(kernels, part, first * now[TONE_ROOM], next * then[TONE_ROOM], BUS_ROOM, buses);
}

void players_render(Workbench *bench, Player *const *players, size_t count, int64_t frame,
                    Buses *shares) {
    Part parts[BATCH_PLAYERS];
    Batch batch;
    batch.bench = bench;
    batch.kernels = bench->kernels;
    batch.steady_count = batch.swept_count = 0;
    memset(batch.user_counts, 0, sizeof batch.user_counts);
    for (size_t i = 0; i < count; i++) {
        Player *player = players[i];
        Stretch stretch = {(size_t)MAX_OF(player->start - frame, 0),
                           (size_t)MIN_OF(player->end - frame, BLOCK_FRAMES),
                           (double)(frame - player->start)};
        parts[i] = (Part){player, bench->rows[i], .stretch = stretch};
        read_part(bench->kernels, &parts[i]);
        for (unsigned stages = player->note.stages; stages != 0; stages &= stages - 1) {
            int stage = __builtin_ctz(stages);
            batch.users[stage][batch.user_counts[stage]++] = &parts[i];
        }
    }
    run_stages(&batch);
    for (size_t i = 0; i < count; i++)
        mix_part(bench->kernels, &parts[i], shares);
}
