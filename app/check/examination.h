// `check`'s findings for every net that a request covers.
#pragma once
#include "app/check/findings.h"
#include "engine/piece/performance.h"

typedef struct {
    Performance *performance; // NULL for a model
    VEC(Findings) nets;
} Examination;

Examination examine(const Request *request);
// One line. The caller frees it.
char *examination_json(const Examination *examination);
// Reports any run that failed, frees the examination, and returns what it came to.
ExitStatus examination_finish(Examination *examination, const Source *source);
