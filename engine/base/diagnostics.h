// The errors and warnings found in a text, collected so that all can be reported at once.
#pragma once
#include "engine/base/arena.h"
#include "engine/base/failure.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
    Severity severity;
    SourceSpan at;
    const char *message;
} Diagnostic;

// Past this many of one severity, more would only bury the first.
enum { DIAGNOSTICS_MAX = 200 };

// All zeros is an empty list.
typedef struct {
    VEC(Diagnostic) list;
    size_t error_count, warning_count; // including those past the limit
    Arena arena;
} Diagnostics;

void diagnose(Diagnostics *diagnostics, Severity severity, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void diagnostics_free(Diagnostics *diagnostics);
