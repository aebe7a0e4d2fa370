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
};

// The frames after the block are scratch, so that a kernel may end on a whole vector.
typedef struct {
    _Alignas(64) float at[BLOCK_FRAMES + LANES_MAX];
} Row;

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

// offset + size·cos(phase + n·step) at frame n of the block.
typedef struct {
    double offset, size, phase, step;
} Sinusoid;

typedef struct {
    const char *name;
    // Cubic interpolation of `count` frames into each channel's row, from frame `first` of it.
    void (*read)(const SampleRead *reading, size_t channels, Row *rows, size_t first, size_t count);
    void (*filter)(const FilterJob *jobs, size_t count);
    void (*sweep)(const FilterJob *jobs, size_t count);
    // (1 + k)·x / (1 + k·|x|)
    void (*shape)(Row *row, float k);
    // Rounds to a multiple of `step`.
    void (*crush)(Row *row, float step);
    void (*scale)(Row *out, const Row *in, Ramp gain);
    void (*multiply)(Row *row, const Row *by);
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
