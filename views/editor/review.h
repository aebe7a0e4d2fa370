// What is wrong with a text, and what its nets will do: all that is worked out as one types.
#pragma once
#include "live/version.h"

typedef enum { REMARK_ERROR = 1, REMARK_WARNING, REMARK_NOTE } RemarkKind;

typedef struct {
    RemarkKind kind;
    SourceSpan at;
    char *message;
    bool dims; // the text there has no effect
} Remark;

// All zeros is an empty one.
typedef struct {
    VEC(Remark) remarks;
    Strings fates; // for each net of the piece, as in "loops every 4 cycles (8 s)"
} Review;

void review_add(Review *review, RemarkKind kind, SourceSpan at, const char *message);
// Moves the remarks about used files to their `use` lines, and has them say where they were.
void review_point_at_uses(Review *review, const UsedFiles *used);
void review_free(Review *review);

// Takes over the source, whose used files have been gathered, and notes what the loader says of it.
// NULL if it has errors.
Version *review_load(Review *review, Source *source);
// Runs the nets, judges the `!check` lines and tries the voices, for a moment or, if `thorough`,
// for some seconds at most. After a cancel the review is worth nothing.
void review_behaviour(Review *review, const Version *compiled, bool thorough,
                      const atomic_bool *cancel);
