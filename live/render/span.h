// Which cycles of a piece a render covers.
#pragma once
#include "dsl/messages.h"
#include "engine/piece/performance.h"

typedef struct {
    Rat from, cycles; // invalid where the user did not say
    bool loop;
} SpanRequest;

// By default, up to the piece's end; else its lead-in and one period, or for a loop just the
// period.
bool render_span(const Source *source, Performance *performance, SpanRequest request, Span *span,
                 Text *messages);
