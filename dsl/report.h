// Collects the loader's errors and warnings in the caller's list. A mistake inside a `for` is
// reported once, however often the loop passes it.
#pragma once
#include "engine/base/diagnostics.h"
#include "engine/base/key_set.h"
#include "engine/base/text.h"

typedef struct {
    Diagnostics *diagnostics;
    // The piece, the files that it uses, then each -D definition, each followed by a zero byte.
    const char *text;
    uint32_t piece_length; // with those files
    KeySet reported;
} Reporter;

// A definition's text is no part of the piece, so nothing outside the loader may point into it.
static inline SourceSpan span_in_piece(const Reporter *reporter, SourceSpan at) {
    return at.offset > reporter->piece_length ? NOWHERE : at;
}

// Lets a caller skip the work of wording a message that would be dropped.
bool report_is_wanted(const Reporter *reporter, Severity severity, SourceSpan at);
void report(Reporter *reporter, Severity severity, SourceSpan at, const char *message);
// Puts the reports from `first` on into the order of the text, and frees the reporter.
void reporter_finish(Reporter *reporter, size_t first);

// The notation's messages put names in single quotes.
static inline Suggestion suggest(const Nearest *nearest, const char *otherwise) {
    return did_you_mean(nearest->best, '\'', otherwise);
}
