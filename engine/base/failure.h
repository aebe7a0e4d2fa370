// How library code says what went wrong, and where in the user's text.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Bytes of the piece's text. A length of zero means "nowhere in particular".
typedef struct {
    uint32_t offset, length;
} SourceSpan;

#define NOWHERE ((SourceSpan){0, 0})

enum { FAILURE_MESSAGE_MAX = 400 };

// All zeros is "nothing has failed".
typedef struct {
    bool failed;
    bool undecidable; // it is a search that cannot go on; a performance would have
    SourceSpan at;
    char message[FAILURE_MESSAGE_MAX];
} Failure;

// Records a failure unless one is recorded already. Returns false, for `return failure_set(…)`.
bool failure_set(Failure *failure, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The same, for one that is `undecidable`.
bool failure_undecidable(Failure *failure, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The work that one evaluation or query may still do, so that a runaway meets a limit. A failure
// alone does not stop the work: the rest of a pattern goes on sounding around a bad event.
typedef struct {
    int64_t steps_left;
    Failure failure;
} Budget;

static inline bool budget_spend(Budget *budget, int64_t steps) {
    return (budget->steps_left -= steps) >= 0;
}
