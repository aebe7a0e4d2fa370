// Runs a check: gathers the findings for every net that a request covers.
#pragma once
#include "analysis/check/findings.h"
#include "analysis/check/summary.h"
#include "engine/base/diagnostics.h"
#include "engine/piece/performance.h"

typedef struct {
    Performance *performance; // NULL for a model
    VEC(Findings) nets;
    Summary summary; // if the request is for one
} Examination;

// The request must outlive it.
Examination examine(const CheckRequest *request);
// Adds an error for each run that failed, frees the examination, and returns what it came to.
CheckStatus examination_finish(Examination *examination, Diagnostics *failures);
