// A progress measure: a number for each marking, which the user expects to grow as the net runs.
// No answer depends on it, so its arithmetic may wrap round.
#pragma once
#include "analysis/decide.h"

typedef struct {
    uint32_t place;
    bool sums_colours; // instead of counting tokens
    int64_t factor;
} MeasureTerm;

typedef struct Measure {
    const Net *net;
    const MeasureTerm *items;
    size_t count;
} Measure;

// NULL unless the question has a measure, made for its own net, and may use it.
static inline const Measure *measure_in(const Question *question) {
    return question->measure && question->measure->net == question->search.net &&
                   !(question->forbidden & REDUCE_SWEEP)
               ? question->measure
               : NULL;
}

int64_t measure_of_token(const MeasureTerm *term, Value colour);
int64_t measure_of_marking(const Measure *measure, const Marking *marking);
