// Several saws at once. Their sum is a straight line with a few jumps in it, so it is made as the
// differences between frames, to which each jump adds a short band-limited step. The work goes with
// the number of jumps, and hardly at all with the number of saws.
#include "audio/voices/sources/unison.h"

// A jump at a block's very end reaches this far into the next.
enum { TAIL_FRAMES = 2 * EDGE_TAPS };

typedef struct {
    UnisonState unison;
    float tails[2][TAIL_FRAMES];
} SupersawState;

// A running sum of a sinc under a Blackman window.
void edge_table_fill(EdgeTable *table) {
    enum { POINTS = (EDGE_TAPS - 1) * EDGE_PHASES };
    const double cutoff = 0.48;
    double sums[POINTS + 1] = {0};
    for (int i = 0; i < POINTS; i++) {
        double x = (i + 0.5 - POINTS / 2.0) / EDGE_PHASES,
               window = cos(2 * M_PI * x / (EDGE_TAPS - 1));
        sums[i + 1] =
            sums[i] + sin(2 * M_PI * cutoff * x) / x * (0.34 + window * (0.5 + 0.16 * window));
    }
    for (int phase = 0; phase <= EDGE_PHASES; phase++) {
        for (int tap = 0, end = EDGE_PHASES - phase; tap < EDGE_TAPS; tap++, end += EDGE_PHASES) {
            double rise = sums[MIN_OF(end, POINTS)] - sums[MAX_OF(end - EDGE_PHASES, 0)];
            table->taps[phase][tap] = (float)(rise / sums[POINTS]);
        }
    }
}

// Jumps can be found in order only while the phase goes forwards. Other saws are read from tables.
static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    const Wavetable *table = order->sample->wavetable;
    if (!table || (table->waveform != WAVEFORM_SAW && table->waveform != WAVEFORM_SUPERSAW) ||
        note->pitch.has_fm || note->pitch.step < 0 ||
        control_value(order->controls, CONTROL_ACCELERATE) < 0)
        return false;
    unison_prepare(settings, note, order);
    return ((UnisonSettings *)settings)->count > 1;
}

// The times at which a saw that ends the block at the phase `end` passes each whole number.
static size_t find_jumps(float *times, Ramp phase, double end, const PitchMotion *motion) {
    size_t count = (size_t)end, n = 0;
    const float *travel = motion->travel->at;
    float period = 1 / phase.slope;
    for (size_t i = 0; i < count; i++) {
        float at = ((float)(i + 1) - phase.start) * period;
        if (!motion->steady) {
            while (n + 8 < BLOCK_FRAMES && travel[n + 8] < at)
                n += 8;
            while (n + 1 < BLOCK_FRAMES && travel[n + 1] < at)
                n++;
            at = (float)n + (at - travel[n]) / MAX_OF(travel[n + 1] - travel[n], 1e-9F);
        }
        at = MIN_OF(at, BLOCK_FRAMES);
        times[i] = MAX_OF(at, 0);
    }
    return count;
}

// How far the saws go from each frame to the next.
static void find_rates(float *restrict rates, const float *restrict travel) {
    for (size_t n = 0; n < BLOCK_FRAMES; n++)
        rates[n] = travel[n + 1] - travel[n];
}

// Starts the differences as the saws' slope, which is as late as their jumps are.
static void draw_slope(Row *differences, float slope, const PitchMotion *motion,
                       const Kernels *kernels) {
    enum { LATE = EDGE_DELAY + 1 };
    if (motion->steady) {
        kernels->affine(differences, motion->travel, (Ramp){slope, 0});
    } else {
        memset(differences->at, 0, LATE * sizeof(float));
        find_rates(differences->at + LATE, motion->travel->at);
        kernels->scale(differences, differences, (Ramp){slope, 0});
    }
    for (size_t n = 0; n < LANES_MAX; n++)
        differences->at[BLOCK_FRAMES + n] = n >= LATE ? 0
                                            : motion->steady
                                                ? slope
                                                : slope * differences->at[BLOCK_FRAMES + n];
    memset(differences->at, 0, LATE * sizeof(float));
}

// The sum of the saws, each from −`sizes[i]` to that.
static void add_up(Row *out, float *restrict tail, const float *sizes, const Ramp *phases,
                   size_t count, const UnisonState *state, const PitchMotion *motion,
                   const NoteBlock *block) {
    union {
        struct {
            float before[LANES_MAX];
            Row row;
        };
        float all[LANES_MAX + BLOCK_FRAMES + TAIL_FRAMES];
    } buffer;
    // The sharpest copy of the highest note jumps once a frame.
    float *differences = buffer.all + LANES_MAX, times[BLOCK_FRAMES + 4];
    float level = 0, slope = 0, pending[4] = {0};
    for (size_t i = 0; i < count; i++) {
        level += sizes[i] * (2 * phases[i].start - 1);
        slope += sizes[i] * 2 * phases[i].slope;
    }
    memset(buffer.before, 0, sizeof buffer.before);
    memset(differences + COUNT_OF(buffer.row.at), 0, (TAIL_FRAMES - LANES_MAX) * sizeof(float));
    draw_slope(&buffer.row, slope, motion, block->kernels);
    for (size_t n = 0; n < TAIL_FRAMES; n += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            differences[n + lane] += tail[n + lane];
            pending[lane] += tail[n + lane];
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t jumps = sizes[i] == 0 ? 0 : find_jumps(times, phases[i], state->phases[i], motion);
        if (jumps > 0)
            block->kernels->add_edges(differences, times, jumps, -2 * sizes[i],
                                      &block->batch->edges);
    }
    // Starting afresh from the phases each block leaves no rounding error to build up.
    block->kernels->accumulate(out, differences,
                               level - (pending[0] + pending[1] + pending[2] + pending[3]));
    memcpy(tail, differences + BLOCK_FRAMES, TAIL_FRAMES * sizeof(float));
}

static UnitResult run(NoteBlock *block, const void *settings, void *kept) {
    const UnisonSettings *unison = settings;
    SupersawState *state = kept;
    PitchMotion motion = pitch_advance(block);
    Ramp phases[UNISON_MAX], gains[2];
    unison_advance(phases, unison, &state->unison, &motion, block);
    float size = block->note->sample->wavetable->level * sqrtf(3 / (float)unison->count),
          sizes[UNISON_MAX];
    block->row_count = unison->stereo ? 2 : 1;
    if (!unison->stereo) {
        for (size_t i = 0; i < unison->count; i++)
            sizes[i] = size;
        add_up(block->rows, state->tails[0], sizes, phases, unison->count, &state->unison, &motion,
               block);
        return UNIT_DONE;
    }
    // Each side's own saws are added up, and then some of each sum goes to the other side.
    Row sums[2];
    unison_gains(gains, block);
    for (UnisonSide side = UNISON_LEFT; side <= UNISON_RIGHT; side++) {
        for (size_t i = 0; i < unison->count; i++) {
            UnisonSide own = unison_side(unison, i);
            sizes[i] = own == side            ? size
                       : own == UNISON_MIDDLE ? size / (gains[0].start + gains[1].start)
                                              : 0;
        }
        add_up(&sums[side], state->tails[side], sizes, phases, unison->count, &state->unison,
               &motion, block);
        block->kernels->scale(&block->rows[side], &sums[side], gains[0]);
    }
    block->kernels->mix(block->rows, &sums[0], 1, (Ramp[]){{0, 0}, gains[1]});
    block->kernels->mix(block->rows, &sums[1], 1, (Ramp[]){gains[1], {0, 0}});
    return UNIT_DONE;
}

const UnitType supersaw_unit = {sizeof(UnisonSettings), sizeof(SupersawState), prepare, run};
