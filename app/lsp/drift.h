// Where a stretch of the playing text has got to in a buffer that has been edited since.
#pragma once
#include "app/lsp/buffer.h"

typedef struct {
    uint32_t same_before, same_after; // bytes at each end
    Indices lines; // for each playing line between those, the edited line like it, or NO_INDEX
} Drift;

Drift drift_between(const Buffer *playing, const Buffer *edited);
void drift_free(Drift *drift);

// NOWHERE if that part of the text has been changed.
SourceSpan drift_follow(const Drift *drift, const Buffer *playing, const Buffer *edited,
                        SourceSpan at);
