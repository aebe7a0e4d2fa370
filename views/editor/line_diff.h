// Compares the text that is playing with the editor's buffer, which may have been edited since, so
// that a step can be lit where it now stands.
#pragma once
#include "views/editor/buffer.h"

typedef struct {
    uint32_t same_before, same_after; // bytes at each end
    Indices lines; // for each playing line between those, the edited line like it, or NO_INDEX
} LineDiff;

LineDiff line_diff_between(const Buffer *playing, const Buffer *edited);
void line_diff_free(LineDiff *diff);

// NOWHERE if that part of the text has been changed.
SourceSpan line_diff_follow(const LineDiff *diff, const Buffer *playing, const Buffer *edited,
                            SourceSpan at);
