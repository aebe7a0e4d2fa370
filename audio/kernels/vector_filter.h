// The filter kernels. A filter's frames depend on one another, so the lanes are voices.
#pragma once
#include "audio/kernels/vector.h"

// LANES filters side by side.
typedef struct {
    Vector terms[FILTER_TERMS], slopes[FILTER_TERMS];
    float *filters[LANES], *rows[LANES];
} FilterGroup;

// Spare lanes repeat the last job, and so store just what it does.
INLINE void group_load(FilterGroup *group, const FilterJob *jobs, size_t count, bool sweeping) {
    for (size_t i = 0; i < LANES; i++) {
        const FilterJob *job = &jobs[i < count ? i : count - 1];
        group->filters[i] = (float *)job->filter;
        group->rows[i] = job->row->at;
    }
    const float *const *filters = (const float *const *)group->filters;
    UNROLLED for (ptrdiff_t term = 0; term < FILTER_TERMS; term += 4) {
        load_columns(group->terms + term, filters, term);
        if (sweeping)
            load_columns(group->slopes + term, filters, FILTER_TERMS + term);
    }
}

INLINE void group_store_state(const FilterGroup *group, Vector band, Vector low) {
    for (size_t i = 0; i < LANES; i++) {
        group->filters[i][FILTER_BAND] = band[i];
        group->filters[i][FILTER_LOW] = low[i];
    }
}

INLINE void group_sweep(FilterGroup *group) {
    UNROLLED for (size_t c = 0; c < FILTER_COEFFICIENTS; c++) group->terms[c] += group->slopes[c];
}

// While the coefficients stand still, keeping `band` in units of CROSS saves a multiplication.
// Returns the unit.
INLINE Vector group_rescale(FilterGroup *group) {
    Vector unit = group->terms[FILTER_CROSS];
    group->terms[FILTER_BAND] /= unit;
    group->terms[FILTER_CROSS] *= unit;
    group->terms[FILTER_OUT_BAND] *= unit;
    return unit;
}

INLINE Vector filter_frame(const Vector *terms, Vector *band, Vector *low, Vector in,
                           bool sweeping) {
    Vector error = in - *low;
    Vector out = multiply_add(terms[FILTER_OUT_BAND], *band, terms[FILTER_OUT_LOW] * *low);
    *low = multiply_add(terms[FILTER_DRIVE], error, multiply_add(terms[FILTER_CROSS], *band, *low));
    Vector push = error;
    if (sweeping)
        push *= terms[FILTER_CROSS];
    *band = multiply_add(terms[FILTER_KEEP], *band, push);
    return multiply_add(terms[FILTER_OUT_ERROR], error, out);
}

INLINE void filter_groups(const FilterJob *jobs, size_t count, size_t group_count, bool sweeping) {
    FilterGroup groups[2];
    Vector band[2], low[2], unit[2];
    UNROLLED for (size_t g = 0; g < group_count; g++) {
        group_load(&groups[g], jobs + g * LANES, count - g * LANES, sweeping);
        unit[g] = SPLAT(1);
        if (!sweeping)
            unit[g] = group_rescale(&groups[g]);
        band[g] = groups[g].terms[FILTER_BAND];
        low[g] = groups[g].terms[FILTER_LOW];
    }
    // A pair loads its next frames ahead of storing these, which keeps the processor busier.
    ptrdiff_t ahead = group_count == 2 ? 4 : 0;
    size_t preloaded = ahead ? group_count : 0;
    Vector frames[2][4], next[2][4];
    UNROLLED for (size_t g = 0; g < preloaded; g++)
        load_columns(next[g], (const float *const *)groups[g].rows, 0);
    for (ptrdiff_t n = 0; n < BLOCK_FRAMES; n += 4) {
        if (!ahead)
            load_columns(next[0], (const float *const *)groups[0].rows, n);
        UNROLLED for (size_t k = 0; k < 4; k++) {
            UNROLLED for (size_t g = 0; g < group_count; g++) {
                frames[g][k] =
                    filter_frame(groups[g].terms, &band[g], &low[g], next[g][k], sweeping);
                if (sweeping)
                    group_sweep(&groups[g]);
            }
        }
        UNROLLED for (size_t g = 0; g < group_count; g++) {
            if (ahead)
                load_columns(next[g], (const float *const *)groups[g].rows, n + ahead);
            store_columns(frames[g], groups[g].rows, n);
        }
    }
    UNROLLED for (size_t g = 0; g < group_count; g++)
        group_store_state(&groups[g], band[g] * unit[g], low[g]);
}

// Two groups at a time, so that one works while the other waits for its last frame.
static void vector_filter(const FilterJob *jobs, size_t count) {
    size_t done = 0;
    for (; done + LANES < count; done += 2 * LANES)
        filter_groups(jobs + done, count - done, 2, false);
    if (done < count)
        filter_groups(jobs + done, count - done, 1, false);
}

static void vector_sweep(const FilterJob *jobs, size_t count) {
    for (size_t done = 0; done < count; done += LANES)
        filter_groups(jobs + done, count - done, 1, true);
}
