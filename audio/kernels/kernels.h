// The sampler's inner loops. They work on rows: one channel of one voice for one block. There is a
// set for each kind of vector unit, all built from vector_kernels.h, and a plain scalar set to hold
// them to. What a kernel makes of a row never depends on the rows that it is given with.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    // Sound is always made in blocks of this size, counted from frame 0, so that it is the same
    // however it is asked for. It is about 5 ms, which a live edit has time for.
    BLOCK_FRAMES = 256,
    LANES_MAX = 16,
    READ_SLACK = 2 * LANES_MAX,
    // Envelopes and LFOs are worked out this often, which is six times in 2 ms.
    STEP_FRAMES = 16,
    BLOCK_STEPS = BLOCK_FRAMES / STEP_FRAMES,
    CURVE_POINTS = BLOCK_STEPS + 1,
    CURVE_FLOATS = 2 * LANES_MAX,
};

// The frames after the block are scratch, so that a kernel may end on a whole vector.
typedef struct {
    _Alignas(64) float at[BLOCK_FRAMES + LANES_MAX];
} Row;

// A value at the start of each step of a block, and at the block's end. The rest is scratch.
typedef struct {
    _Alignas(64) float at[CURVE_FLOATS];
} ControlCurve;

// Zeroed memory for things that hold rows, which need more alignment than malloc gives. Its pages
// are not touched until they are used.
void *rows_allocate(size_t count, size_t size);
void rows_free(void *memory);

// `start` at the block's first frame, and `slope` more at each after it.
typedef struct {
    float start, slope;
} Ramp;

// Output frame n is read at offset + n·(step + n·bend) frames after `frames`, which is not before.
// A kernel may read up to READ_SLACK frames either side of all that, if there is that much `room`.
typedef struct {
    const float *frames;
    float offset, step, bend;
    bool room;
} SampleRead;

// A state-variable filter. With e = input − low, each frame is
//     output = OUT_ERROR·e + OUT_BAND·band + OUT_LOW·low
//     low   += CROSS·band + DRIVE·e
//     band   = KEEP·band + CROSS·e
typedef enum {
    FILTER_KEEP,
    FILTER_CROSS,
    FILTER_DRIVE,
    FILTER_OUT_ERROR,
    FILTER_OUT_BAND,
    FILTER_OUT_LOW,
    FILTER_COEFFICIENTS,
    FILTER_BAND = FILTER_COEFFICIENTS,
    FILTER_LOW,
    FILTER_TERMS,
} FilterTerm;

typedef struct {
    float terms[FILTER_TERMS];
    float slopes[FILTER_TERMS]; // each coefficient's change a frame, in a sweep
} StateVariableFilter;

// Filtering replaces the row, moves the state on and leaves the coefficients as they were.
typedef struct {
    StateVariableFilter *filter;
    Row *row;
} FilterJob;

// How a filter moves through a block. For a state-variable one, `resonance` is 1/Q and the output
// is dry·input + gain·band + low·low. For a ladder it is the feedback, from 0 to about 4; the input
// is multiplied by `gain`, and softly clipped at ±`ceiling`.
typedef struct {
    ControlCurve octaves; // log2 of the cutoff in cycles a frame
    Ramp resonance, gain;
    float dry, low, ceiling, unused;
} FilterMotion;
// Cutoffs are held between these, in cycles a frame.
#define CUTOFF_OCTAVES_MIN (-14.0F)
#define CUTOFF_OCTAVES_MAX (-1.15F)

enum { LADDER_POLES = 4 };

// `state` is a ladder's four poles, or the band and low of a state-variable filter and two spare.
typedef struct {
    float *state;
    Row *row;
    const FilterMotion *motion;
} MovingFilterJob;

// Cycles of a wave, each `size` frames long with CYCLE_GUARD_FRAMES more that go round again: one
// before it and the rest after.
enum { CYCLE_GUARD_FRAMES = 4 };
typedef struct {
    const float *frames; // of the first
    uint32_t size, count;
} Cycles;

// A jump of 1 with nothing above half the rate, as the differences between its frames. Row i is for
// one that comes i/EDGE_PHASES of a frame later than row 0's. Its middle is EDGE_DELAY frames late.
enum { EDGE_TAPS = 16, EDGE_PHASES = 64, EDGE_DELAY = EDGE_TAPS / 2 };
typedef struct {
    _Alignas(64) float taps[EDGE_PHASES + 1][EDGE_TAPS];
} EdgeTable;

enum { FIR_TAPS = 16 };

// offset + size·cos(phase + n·step) at frame n of the block.
typedef struct {
    double offset, size, phase, step;
} Sinusoid;

typedef struct {
    const char *name;
    // Cubic interpolation of `count` frames into each channel's row, from frame `first` of it.
    void (*read)(const SampleRead *reading, size_t channels, Row *rows, size_t first, size_t count);
    // The same for a whole block, each frame from its own place.
    void (*gather)(const float *frames, size_t channels, const int32_t *wholes,
                   const Row *fractions, Row *rows);
    // The wave at each phase, in turns. `positions`, from 0 to 1 through the cycles, may be NULL.
    void (*lookup)(Row *out, const Row *turns, Cycles cycles, const Row *positions);
    // These two may write up to a whole vector. The first is size·sin(2π·turns).
    void (*sine)(float *out, const float *turns, size_t count, float size);
    void (*exp2)(float *out, const float *powers, size_t count);
    // Straight lines between the curve's points.
    void (*draw)(Row *out, const ControlCurve *curve);
    // The area under those lines up to each frame, and up to the block's end.
    void (*integrate)(Row *out, const ControlCurve *curve);
    // by.start + by.slope·in
    void (*affine)(Row *out, const Row *in, Ramp by);
    // Adds a jump of `height` at each time, in frames, to a wave that is kept as differences.
    void (*add_edges)(float *differences, const float *times, size_t count, float height,
                      const EdgeTable *table);
    // Running sums from `level`. The LANES_MAX differences before the first must be zeros.
    void (*accumulate)(Row *out, const float *differences, float level);
    // out[n] is the sum of taps[k]·in[n + k].
    void (*convolve)(float *out, const float *in, const float taps[FIR_TAPS]);
    void (*filter)(const FilterJob *jobs, size_t count);
    void (*sweep)(const FilterJob *jobs, size_t count);
    void (*moving_filter)(const MovingFilterJob *jobs, size_t count);
    void (*ladder)(const MovingFilterJob *jobs, size_t count);
    // (1 + k)·x / (1 + k·|x|)
    void (*shape)(Row *row, Ramp k);
    // Rounds to a multiple of `step`.
    void (*crush)(Row *row, float step);
    void (*scale)(Row *out, const Row *in, Ramp gain);
    void (*multiply)(Row *row, const Row *by);
    // a·b + c; `out` may be any of them.
    void (*multiply_add)(Row *out, const Row *a, const Row *b, const Row *c);
    void (*modulate)(Row *row, Sinusoid by);
    void (*add)(Row *sum, const Row *row);
    // Adds one row to both sides of a bus, or two rows to a side each.
    void (*mix)(Row bus[2], const Row *rows, size_t row_count, const Ramp gains[2]);
    // The same bits as mixing one single row and then another, in half the loads and stores.
    void (*mix_two)(Row bus[2], const Row *const rows[2], const Ramp gains[4]);
} Kernels;

// The sets that this processor can run, by index from the fastest to the scalar one; then NULL.
const Kernels *kernels_available(size_t index);

// Tiny numbers, which decaying filters are full of, are very slow unless they count as zero.
// The first returns what the second needs to put the calling thread back as it was.
uint64_t denormals_flush(void);
void denormals_restore(uint64_t former);
