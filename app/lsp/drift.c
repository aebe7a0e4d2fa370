#include "app/lsp/drift.h"

#include "engine/base/key_set.h"

// Lines of the same text are paired in order.
static void pair_lines(Drift *drift, const Buffer *playing, const Buffer *edited) {
    uint32_t first = buffer_line_of(playing, drift->same_before);
    uint32_t last = buffer_line_of(edited, (uint32_t)edited->text.count - drift->same_after);
    uint32_t *next_like = NEW(uint32_t, edited->line_starts.count);
    KeySet texts = {0};
    Indices first_like = {0};
    for (uint32_t line = last + 1; line-- > buffer_line_of(edited, drift->same_before);) {
        SourceSpan span = buffer_line(edited, line);
        uint32_t text = key_set_add(&texts, edited->text.items + span.offset, span.length);
        if (text == first_like.count)
            VEC_PUSH(first_like, NO_INDEX);
        next_like[line] = first_like.items[text];
        first_like.items[text] = line;
    }
    last = buffer_line_of(playing, (uint32_t)playing->text.count - drift->same_after);
    for (uint32_t line = first; line <= last; line++) {
        SourceSpan span = buffer_line(playing, line);
        uint32_t text = key_set_find(&texts, playing->text.items + span.offset, span.length);
        uint32_t like = text == NO_INDEX ? NO_INDEX : first_like.items[text];
        if (like != NO_INDEX)
            first_like.items[text] = next_like[like];
        VEC_PUSH(drift->lines, like);
    }
    free(next_like);
    key_set_free(&texts);
    VEC_FREE(first_like);
}

Drift drift_between(const Buffer *playing, const Buffer *edited) {
    const Text *a = &playing->text, *b = &edited->text;
    size_t shorter = MIN_OF(a->count, b->count);
    Drift drift = {0};
    while (drift.same_before < shorter &&
           a->items[drift.same_before] == b->items[drift.same_before])
        drift.same_before++;
    while (drift.same_before + drift.same_after < shorter &&
           a->items[a->count - 1 - drift.same_after] == b->items[b->count - 1 - drift.same_after])
        drift.same_after++;
    pair_lines(&drift, playing, edited);
    return drift;
}

void drift_free(Drift *drift) {
    VEC_FREE(drift->lines);
}

SourceSpan drift_follow(const Drift *drift, const Buffer *playing, const Buffer *edited,
                        SourceSpan at) {
    if ((size_t)at.offset + at.length > playing->text.count)
        return NOWHERE;
    if (at.offset + at.length <= drift->same_before)
        return at;
    if (at.offset >= playing->text.count - drift->same_after)
        return (SourceSpan){(uint32_t)(at.offset + edited->text.count - playing->text.count),
                            at.length};
    uint32_t line = buffer_line_of(playing, at.offset);
    uint32_t index = line - buffer_line_of(playing, drift->same_before);
    SourceSpan was = buffer_line(playing, line);
    if (index >= drift->lines.count || drift->lines.items[index] == NO_INDEX ||
        at.offset + at.length > was.offset + was.length)
        return NOWHERE;
    uint32_t start = edited->line_starts.items[drift->lines.items[index]];
    return (SourceSpan){start + at.offset - was.offset, at.length};
}
